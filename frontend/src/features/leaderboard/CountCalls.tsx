import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { isActive, useJob } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import { countCalls } from "../../api/snapshots";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { JobProgress } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";

/** Offers to count the calls of the runs that an older version scored. */
export function CountCalls({ snapshotId }: { snapshotId: number }) {
  const canCount = hasRole(useProject(), "reviewer");
  const start = useAction({ mutationFn: () => countCalls(snapshotId) });
  const job = useJob(start.data?.id).data ?? start.data;
  const queryClient = useQueryClient();
  const isDone = job?.state === "succeeded";
  useEffect(() => {
    if (!isDone) return;
    for (const key of ["snapshots", "studies"]) {
      void queryClient.invalidateQueries({ queryKey: [key] });
    }
  }, [isDone, queryClient]);

  if (job && isActive(job.state)) return <JobProgress job={job} label="Counting calls" />;
  const action = canCount && (
    <Button busy={start.isPending || isDone} onClick={() => start.mutate()}>
      Count them
    </Button>
  );
  return (
    <>
      <Notice action={action}>
        An older version scored some runs, so their calls are not counted.{" "}
        {canCount ? "Counting" : "A reviewer or owner can count them. That"} uses their stored
        predictions, and trains nothing.
      </Notice>
      <ErrorNotice error={start.error} />
      {job?.state === "failed" && <Notice tone="danger">{job.error}</Notice>}
    </>
  );
}
