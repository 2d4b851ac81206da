import { useQuery } from "@tanstack/react-query";

import { type FilmRecord, type Weld, weldWhileReadingQuery } from "../../api/inspections";
import { hasRole, useProject } from "../../api/project";
import { Figures } from "../../features/inspection/Figures";
import {
  DECISIONS,
  describeDismissals,
  describeOrigin,
  FILM_RESULTS,
} from "../../features/inspection/words";
import label from "../../features/labelling/Label.module.css";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { ErrorNotice, Notice } from "../../ui/Notice";
import styles from "./Inspecting.module.css";
import type { Recording } from "./useInspection";

interface JudgingProps {
  weld: Weld;
  record: FilmRecord;
  recording: Recording;
}

/** The film's result, and its weld's figures beside their limits. */
export function JudgingPanel(props: JudgingProps & { canEdit: boolean }) {
  const { weld, record, recording } = props;
  const figures = useQuery(weldWhileReadingQuery(weld.id)).data?.findings.figures;
  const { title, tone } = FILM_RESULTS[record.result];
  const { indications, dismissed } = record;
  const unmarked = indications.filter(({ acceptable }) => acceptable === null).map(({ id }) => id);
  return (
    <section aria-label="Result" className={styles.judging}>
      {props.canEdit && unmarked.length > 0 && (
        <Button
          disabled={recording.marking.isPending}
          onClick={() => recording.mark(unmarked, true, null)}
        >
          Mark the {unmarked.length} unmarked as acceptable
        </Button>
      )}
      <p className={`row ${label.hint}`}>
        This film <Badge tone={tone}>{title}</Badge>
      </p>
      {indications.length > 0 && <p className={label.hint}>{describeOrigin(record)}</p>}
      {dismissed.length > 0 && <p className={label.hint}>{describeDismissals(dismissed)}.</p>}
      {figures && (
        <>
          <h2>Whole weld{figures.limits && `, by “${figures.limits}”`}</h2>
          <Figures figures={figures} isCompact />
          {figures.unmeasured.length > 0 && (
            <p className={label.hint}>Left out, with no scale: {figures.unmeasured.join(", ")}.</p>
          )}
        </>
      )}
    </section>
  );
}

/** What somebody who looks only at the film must not miss. */
export function InspectionNotices(props: JudgingProps & { onUnlock?: () => void }) {
  const { weld, record, recording, onUnlock } = props;
  const canEdit = hasRole(useProject(), "labeller");
  return (
    <>
      {onUnlock && canEdit && weld.latest && (
        <Notice tone="warning" action={<Button onClick={onUnlock}>Edit anyway</Button>}>
          {weld.latest.reader} signed weld {weld.name} as “{DECISIONS[weld.latest.decision].title}”.
          If you change this film, the weld needs a new verdict.
        </Notice>
      )}
      {record.replaced_by && <Notice>This film is replaced by {record.replaced_by}.</Notice>}
      {record.quality_faults.length > 0 && (
        <Notice tone="warning">
          This film can't support an acceptance. {record.quality_faults.join(" ")}
        </Notice>
      )}
      {recording.newMarker === "choosing" && (
        <p role="status" className={label.proposal}>
          Click a lead marker on the film. <kbd>Esc</kbd> cancels.
        </p>
      )}
      {recording.newMarker === null && <ErrorNotice error={recording.change.error} />}
      <ErrorNotice error={recording.marking.error} />
    </>
  );
}
