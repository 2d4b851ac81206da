import { useState } from "react";
import { Link, useNavigate } from "react-router";

import { useInspectionRefresh, withdrawFilms } from "../../api/inspections";
import { isActive } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import {
  describeOrigin,
  describeQuality,
  FILM_RESULTS,
  readingPath,
} from "../../features/inspection/words";
import { Badge, SimulatedBadge } from "../../ui/Badge";
import { Button, ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { capitalise, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { describeJob } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { Dismissed, IndicationTable } from "./IndicationTable";
import { MarkedFilm } from "./MarkedFilm";
import { needsReading, type WeldFilm } from "./progress";
import { type FilmOfWeld, ReplaceButton } from "./ReplaceButton";

function describeSearch({ is_blind, indication_count, job, model }: WeldFilm): string {
  if (model === null) return "No model helps with this film.";
  if (is_blind) return "A test film, so it is read without the model.";
  if (indication_count !== null) {
    return `${capitalise(model)} found ${plural(indication_count, "indication")}.`;
  }
  if (job && isActive(job.state)) return `${describeJob(job)}…`;
  return `${job?.error ?? ""} Not searched: open the film to search it.`;
}

/** A film as it will be signed. One that is replaced is folded away. */
export function FilmPanel(props: FilmOfWeld) {
  const { weld, film: own } = props;
  const { film, record, open_count } = own;
  const canEdit = hasRole(useProject(), "labeller");
  const [isUnfolded, setUnfolded] = useState(false);
  const { title, tone } = FILM_RESULTS[record.result];
  const wasSigned = weld.latest !== null && !weld.added_film_ids.includes(film.id);
  const isSigned = weld.latest !== null && !weld.is_changed;
  const isShown = isUnfolded || !record.replaced_by;
  const place = [record.position && `position ${record.position}`, `shot: ${record.shot}`];
  const actions = (
    <>
      {film.simulated && <SimulatedBadge />}
      {open_count > 0 && <Badge tone="warning">{open_count} to decide</Badge>}
      <Badge tone={record.replaced_by ? "neutral" : tone}>
        {record.result === "open" && !record.is_read ? "Not read" : title}
      </Badge>
      {record.replaced_by ? (
        <Button variant="quiet" aria-expanded={isShown} onClick={() => setUnfolded(!isShown)}>
          {isShown ? "Hide" : "Show"}
        </Button>
      ) : (
        canEdit &&
        !wasSigned && (
          <ReplaceButton variant="quiet" {...props}>
            Replaces…
          </ReplaceButton>
        )
      )}
      {canEdit && !wasSigned && <WithdrawButton {...props} />}
      <ButtonLink to={readingPath(own)}>
        {canEdit && needsReading(own) ? "Read" : "Open"}
      </ButtonLink>
    </>
  );
  return (
    <Panel
      title={record.replaced_by ? `${film.name}, replaced by ${record.replaced_by}` : film.name}
      summary={`${capitalise(place.filter(Boolean).join(", "))}. ${describeQuality(record)}`}
      actions={actions}
    >
      {isShown && (
        <>
          {record.quality_faults.length > 0 && (
            <Notice tone="warning">{record.quality_faults.join(" ")}</Notice>
          )}
          <Link to={readingPath(own)} tabIndex={-1}>
            <MarkedFilm film={film} record={record} />
          </Link>
          <IndicationTable film={own} canMark={canEdit && !isSigned && !record.replaced_by} />
          <p className="muted small">
            {record.indications.length > 0
              ? `${describeOrigin(record)} ${record.at_detector ? "Sizes are at the detector. " : ""}`
              : record.is_read && "No indication is recorded. "}
            {describeSearch(own)}
          </p>
          <Dismissed film={own} />
        </>
      )}
    </Panel>
  );
}

function WithdrawButton({ weld, film: { film } }: FilmOfWeld) {
  const refresh = useInspectionRefresh();
  const navigate = useNavigate();
  const withdraw = async () => {
    await withdrawFilms(weld.project, [film.id]);
    // A weld that only this film had named goes with it.
    if (weld.films.length === 1 && !weld.latest) await navigate("../inspection");
    else await refresh();
  };
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Withdraw ${film.name}?`}
      submitLabel="Withdraw"
      submitVariant="danger"
      onSubmit={withdraw}
      onClose={close}
    >
      <p>
        This is for a film that was handed in by mistake. It leaves the weld, and its position,
        shot, quality, markers and marks are deleted. It stays in the gallery with its labels.
      </p>
    </FormDialog>
  );
  return (
    <DialogButton variant="quiet" dialog={dialog}>
      Withdraw…
    </DialogButton>
  );
}
