import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { fillingJobsQuery } from "../../api/jobs";
import { projectKey, useProject } from "../../api/project";
import type { Job } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { JobProgress } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { useUnfinishedUpload } from "../../features/importing/uploads";

const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 10_000;

/** The jobs that are adding films to a project. Each look also refreshes the project's lists. */
export function useFillingJobs(id: number): Job[] {
  const queryClient = useQueryClient();
  const { data: jobs = [], dataUpdatedAt } = useQuery({
    ...fillingJobsQuery(id, useUnfinishedUpload(id)),
    refetchInterval: ({ state }) => (state.data?.length ? BUSY_POLL_MS : IDLE_POLL_MS),
  });
  const isFilling = jobs.length > 0;
  useEffect(() => {
    // While films pour in, a slow answer is still worth waiting for.
    void queryClient.invalidateQueries({ queryKey: projectKey(id) }, { cancelRefetch: !isFilling });
  }, [dataUpdatedAt, isFilling, id, queryClient]);
  return jobs;
}

export function FillingProgress({ jobs }: { jobs: Job[] }) {
  const project = useProject();
  const importId = useUnfinishedUpload(project.id);
  return (
    <>
      {importId !== undefined && (
        <Notice action={<ButtonLink to={`imports/${importId}`}>Show upload</ButtonLink>}>
          An upload has not finished. Keep this browser tab open.
        </Notice>
      )}
      {jobs.map((job) => (
        <JobProgress key={job.id} job={job} label="Adding films" />
      ))}
    </>
  );
}
