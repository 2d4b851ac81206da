import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { issueReport, useInspectionRefresh, weldsQuery } from "../../api/inspections";
import { hasRole, useProject } from "../../api/project";
import type { QueryOf } from "../../api/types";
import { WELD_STATES } from "../../features/inspection/words";
import { Button, type ButtonVariant } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Choice } from "../../ui/Field";
import { formatCount, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { Loaded } from "../../ui/States";
import styles from "./Inspection.module.css";

const MOST_WELDS = 200;

interface Filtered {
  filter?: QueryOf<"/api/projects/{id}/welds">;
}

/** Issues one report on the signed welds that pass the register's filters. */
export function ReportButton({ filter, variant }: Filtered & { variant?: ButtonVariant }) {
  if (!hasRole(useProject(), "reviewer")) return null;
  return (
    <DialogButton
      variant={variant}
      dialog={(close) => <ReportDialog filter={filter} onClose={close} />}
    >
      <FileText /> Report on a batch
    </DialogButton>
  );
}

function ReportDialog({ filter, onClose }: Filtered & { onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const refresh = useInspectionRefresh();
  const [withReported, setWithReported] = useState(false);
  const [leftOut, setLeftOut] = useState<number[]>([]);
  const query = useQuery(
    weldsQuery(project.id, {
      ...filter,
      is_signed: true,
      is_changed: false,
      is_reported: withReported ? undefined : false,
      page_size: MOST_WELDS,
    }),
  );
  // A verdict of release 0.1.0 has no number, and only its own PDF.
  const welds = query.data?.results.filter(({ latest }) => latest?.number) ?? [];
  const ids = welds.map(({ id }) => id);
  const chosen = ids.filter((id) => !leftOut.includes(id));
  const issue = async () => {
    await issueReport(project.id, chosen);
    void refresh();
    await navigate(`/projects/${project.id}/reports`);
  };
  return (
    <FormDialog
      title={`Report on ${plural(chosen.length, "weld")}`}
      submitLabel="Issue the report"
      isWaiting={chosen.length === 0}
      onSubmit={issue}
      onClose={onClose}
    >
      <p className="muted">
        A report takes welds that are signed and have not changed since.
        {Object.values(filter ?? {}).some(Boolean) && " Your filters apply."}
      </p>
      <Choice
        type="checkbox"
        label="Include welds that are in a batch report already"
        checked={withReported}
        onChange={({ target }) => setWithReported(target.checked)}
      />
      <Loaded query={query}>
        {({ count }) => (
          <>
            {welds.length === 0 && <Notice>No such weld is left. Sign one first.</Notice>}
            {count > MOST_WELDS && (
              <Notice>
                These are the first {MOST_WELDS} of {formatCount(count)}. Put the rest in another
                report.
              </Notice>
            )}
            {welds.length > 0 && (
              <fieldset aria-label="Welds" className={styles.batch}>
                {welds.map(({ id, name, state }) => (
                  <Choice
                    key={id}
                    type="checkbox"
                    label={name}
                    aside={WELD_STATES[state].title}
                    checked={chosen.includes(id)}
                    onChange={({ target }) =>
                      setLeftOut(
                        target.checked ? leftOut.filter((n) => n !== id) : [...leftOut, id],
                      )
                    }
                  />
                ))}
              </fieldset>
            )}
            {welds.length > 1 && (
              <div>
                <Button variant="quiet" onClick={() => setLeftOut(chosen.length > 0 ? ids : [])}>
                  {chosen.length > 0 ? "Select none" : "Select all"}
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
