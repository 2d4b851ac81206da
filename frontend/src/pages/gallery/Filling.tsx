import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { api, unwrap, WHOLE_LIST } from "../../api/client";
import { projectKey, useProject } from "../../api/project";
import type { Job } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { JobProgress } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { useUnfinishedUpload } from "../import/uploads";

const FILLING_KINDS: string[] = ["import", "demo"];
const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 10_000;

/** The jobs that are adding films to a project. Its lists are refreshed as they advance. */
export function useFillingJobs(id: number): Job[] {
  const queryClient = useQueryClient();
  const { data: jobs = [] } = useQuery({
    queryKey: ["filling", id],
    queryFn: async () => {
      const params = { path: { id }, query: { active: true, ...WHOLE_LIST } };
      const { results } = await unwrap(api.GET("/api/projects/{id}/jobs", { params }));
      return results.filter((job) => FILLING_KINDS.includes(job.kind));
    },
    refetchInterval: ({ state }) => (state.data?.length ? BUSY_POLL_MS : IDLE_POLL_MS),
  });
  // This also runs on arrival, which brings the counts up to date after labelling.
  const advance = jobs.map((job) => `${job.id}:${job.progress}`).join();
  useEffect(() => {
    void queryClient.invalidateQueries({ queryKey: projectKey(id) });
  }, [advance, id, queryClient]);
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
