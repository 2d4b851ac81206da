import { RotateCw, Undo2 } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, useProject } from "../../api/project";
import type { Import, Job } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { Button, ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { JobProgress } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { describeFaults, isPreview } from "./outcomes";
import type { Start } from "./uploads";

export function Working({ item, job }: { item: Import; job: Job }) {
  const project = useProject();
  const cancel = useAction({
    mutationFn: () => unwrap(api.POST("/api/jobs/{id}/cancel", byId(job.id))),
  });
  const stop = hasRole(project, "labeller") && (
    <Button busy={cancel.isPending || job.cancel_requested} onClick={() => cancel.mutate()}>
      Stop
    </Button>
  );
  const importing = item.stage === "previewing" ? "Preparing the preview" : "Importing";
  const title = job.kind === "undo" ? "Undoing the labels" : importing;
  return (
    <Panel title={title} summary="This goes on if you close the page." actions={stop}>
      <JobProgress job={job} label={title} />
      <ErrorNotice error={cancel.error} />
    </Panel>
  );
}

/** How an import ended, and what can be done about it. */
export function Verdict({ item, job, onStart }: { item: Import; job: Job; onStart: Start }) {
  const project = useProject();
  const canEdit = hasRole(project, "labeller");
  const { stored, labelled, clashes } = item.counts;
  const isFinished = item.stage === "done" || item.stage === "undone";
  const faults = describeFaults(item);
  const additions = [
    stored > 0 ? `${plural(stored, "film")} added.` : "No new films.",
    labelled > 0 && `${plural(labelled, "film")} labelled.`,
    item.stage === "undone" && "The labels were undone.",
    clashes > 0 &&
      `${plural(clashes, "clash", "clashes")} left as the project had ${clashes === 1 ? "it" : "them"}.`,
  ];
  const sentences = [
    job.state === "failed" && job.error,
    job.state === "cancelled" && (job.kind === "undo" ? "Undoing was stopped." : "Stopped early."),
    ...(isPreview(item) ? ["Nothing was stored."] : additions),
    faults,
  ];
  const carryOn = () =>
    onStart.mutate({ review: true, class_map: item.class_map, replace: item.replace });
  const isFlawless = job.state === "succeeded" && !faults && clashes === 0;
  return (
    <Notice
      tone={job.state === "failed" ? "danger" : isFlawless ? "good" : "warning"}
      action={
        <>
          {canEdit && item.stage === "done" && labelled > 0 && (
            <DialogButton dialog={(close) => <UndoDialog item={item} onClose={close} />}>
              <Undo2 /> Undo the labels
            </DialogButton>
          )}
          <ButtonLink
            variant={isFinished ? "primary" : "plain"}
            to={`/projects/${project.id}${item.inspect ? "/inspection" : ""}`}
          >
            {item.inspect ? "Inspect the welds" : "See the films"}
          </ButtonLink>
          {canEdit && !isFinished && (
            <Button variant="primary" busy={onStart.isPending} onClick={carryOn}>
              <RotateCw /> Carry on
            </Button>
          )}
        </>
      }
    >
      {sentences.filter(Boolean).join(" ")}
    </Notice>
  );
}

function UndoDialog({ item, onClose }: { item: Import; onClose: () => void }) {
  const refresh = useRefresh(["imports", item.id]);
  return (
    <FormDialog
      title={`Undo the labels of ${plural(item.counts.labelled, "film")}?`}
      submitLabel="Undo the labels"
      submitVariant="danger"
      onSubmit={() => unwrap(api.POST("/api/imports/{id}/undo", byId(item.id))).then(refresh)}
      onClose={onClose}
    >
      <p>
        Each film gets back the labels it had before this import. The films themselves stay. A film
        whose imported boxes have been edited since is left as it is, and listed.
      </p>
    </FormDialog>
  );
}
