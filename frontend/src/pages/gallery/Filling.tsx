import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { api, unwrap, WHOLE_LIST } from "../../api/client";
import { projectKey, useProject } from "../../api/project";
import type { Job } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { JobProgress } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { useUnfinishedUpload } from "../../features/importing/uploads";

const FILLING_KINDS: string[] = ["import", "demo"];
const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 10_000;

/** The jobs that are adding films to a project. Each look also refreshes the project's lists. */
export function useFillingJobs(id: number): Job[] {
  const queryClient = useQueryClient();
  const { data: jobs = [], dataUpdatedAt } = useQuery({
    // The end of an upload is the start of a job, and changes the key.
    queryKey: ["filling", id, useUnfinishedUpload(id)],
    queryFn: async () => {
      const params = { path: { id }, query: { active: true, ...WHOLE_LIST } };
      const { results } = await unwrap(api.GET("/api/projects/{id}/jobs", { params }));
      return results.filter((job) => FILLING_KINDS.includes(job.kind));
    },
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
