import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { isActive, POLL_MS } from "./jobs";
import { projectKey, useProject } from "./project";
import type { Run, Schemas, Study } from "./types";

/** Its rows and their differences on a snapshot, fetched again as more of its runs are scored. */
export function studyResultsQuery(study: Study, snapshotId: number) {
  const scoredCount = study.runs.filter((run) => run.scores).length;
  const params = { path: { id: snapshotId }, query: { study: study.id } };
  const onSnapshot = { path: { id: study.id }, query: { snapshot: snapshotId } };
  return queryOptions({
    queryKey: ["studies", study.id, "results", snapshotId, scoredCount],
    queryFn: () =>
      Promise.all([
        unwrap(api.GET("/api/snapshots/{id}/leaderboard", { params })),
        unwrap(api.GET("/api/studies/{id}/differences", { params: onSnapshot })),
      ]),
  });
}

export function rescoreStudy(id: number, body: Schemas["RescoringRequest"]) {
  return unwrap(api.POST("/api/snapshots/{id}/rescore", { ...byId(id), body }));
}

export function cancelRescoring(id: number) {
  return unwrap(api.POST("/api/studies/{id}/cancel-rescoring", byId(id)));
}

export function cancelStudy(id: number) {
  return unwrap(api.POST("/api/studies/{id}/cancel", byId(id)));
}

export function resumeStudy(id: number) {
  return unwrap(api.POST("/api/studies/{id}/resume", byId(id)));
}

export function changeStudy(id: number, body: Schemas["PatchedStudyChangeRequest"]) {
  return unwrap(api.PATCH("/api/studies/{id}", { ...byId(id), body }));
}

export function addSeeds(id: number, body: Schemas["MoreSeedsRequest"]) {
  return unwrap(api.POST("/api/studies/{id}/seeds", { ...byId(id), body }));
}

export function isStudyActive({ runs }: { runs: Pick<Run, "state">[] }): boolean {
  return runs.some((run) => isActive(run.state));
}

export function studiesQuery(id: number, query: { page?: number; page_size: number }) {
  return queryOptions({
    queryKey: [...projectKey(id), "studies", query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/studies", { params: { path: { id }, query } })),
    refetchInterval: ({ state }) => (state.data?.results.some(isStudyActive) ? 3 * POLL_MS : false),
  });
}

/** With its scores on a snapshot, by default the one that it trained on. */
export function studyQuery(id: number, snapshot: number | undefined, pollMs: number) {
  const params = { path: { id }, query: { snapshot } };
  return queryOptions({
    queryKey: ["studies", id, snapshot],
    queryFn: () => unwrap(api.GET("/api/studies/{id}", { params })),
    refetchInterval: ({ state }) => (state.data && isStudyActive(state.data) ? pollMs : false),
  });
}

/** The project's rescorings, followed while any is under way. */
export function useRescorings() {
  const { id } = useProject();
  return useQuery({
    queryKey: [...projectKey(id), "rescorings"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/rescorings", byId(id))),
    refetchInterval: ({ state }) =>
      state.data?.some(({ job }) => isActive(job.state)) ? POLL_MS : false,
  });
}

export function createStudy(projectId: number, body: Schemas["NewStudyRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/studies", { ...byId(projectId), body }));
}
