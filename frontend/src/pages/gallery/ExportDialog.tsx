import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { isActive, useJob } from "../../api/jobs";
import { useProject } from "../../api/project";
import { Button, buttonClass } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { JobProgress } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const start = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/projects/{id}/exports", { ...byId(project.id), body: { format: "coco" } }),
      ),
  });
  const job = useJob(start.data?.job.id).data ?? start.data?.job;
  const isWorking = isActive(job?.state);
  return (
    <Dialog title="Export as COCO" onClose={onClose}>
      <p>
        A zip with the films as PNGs, in film polarity, and <code>annotations.json</code> with their
        labels, welds and splits.
      </p>
      <ErrorNotice error={start.error} />
      {job && isWorking && <JobProgress job={job} label="Exporting" />}
      {job?.state === "failed" && <Notice tone="danger">{job.error}</Notice>}
      {job?.state === "succeeded" && <Notice tone="good">The export is ready.</Notice>}
      <DialogActions>
        {start.data && job?.state === "succeeded" ? (
          <a
            href={`/api/exports/${start.data.id}/download`}
            download
            className={buttonClass({ variant: "primary" })}
          >
            <Download /> Download zip
          </a>
        ) : (
          <Button
            variant="primary"
            busy={start.isPending || isWorking}
            onClick={() => start.mutate()}
          >
            Prepare export
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
