import { queryOptions, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, byId, unwrap, WHOLE_LIST } from "../../api/client";
import { isActive, POLL_MS } from "../../api/jobs";
import { projectKey, useProject } from "../../api/project";
import type { Schemas, StudyOrder } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { isStudyActive } from "./progress";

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

/** The project's snapshots, newest first. */
export function useSnapshots() {
  const { id } = useProject();
  const params = { path: { id }, query: WHOLE_LIST };
  return useQuery({
    queryKey: [...projectKey(id), "snapshots"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/snapshots", { params })),
  });
}

export function useTakeSnapshot() {
  const { id } = useProject();
  return useAction({
    mutationFn: (body: Schemas["NewSnapshotRequest"]) =>
      unwrap(api.POST("/api/projects/{id}/snapshots", { ...byId(id), body })),
    onSuccess: useRefresh([...projectKey(id), "snapshots"]),
  });
}

/** What a link can tell a study's page through the router's state. */
export interface StudyVisit {
  /** Move on to the leaderboard when every run has succeeded. */
  thenLeaderboard?: boolean;
}

/** Starts a study and opens its page. */
export function useStartStudy(state: StudyVisit = {}) {
  const project = useProject();
  const navigate = useNavigate();
  return useAction({
    mutationFn: (body: StudyOrder) =>
      unwrap(api.POST("/api/projects/{id}/studies", { ...byId(project.id), body })),
    onSuccess: (study) => navigate(`/projects/${project.id}/studies/${study.id}`, { state }),
  });
}
