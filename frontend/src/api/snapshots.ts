import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap, WHOLE_LIST } from "./client";
import { projectKey, useProject } from "./project";
import type { QueryOf, Schemas } from "./types";
import { useAction } from "./useAction";
import { useRefresh } from "./useRefresh";

async function filmsOf(id: number, page = 1): Promise<Schemas["SnapshotFilm"][]> {
  const params = { path: { id }, query: { ...WHOLE_LIST, page } };
  const { results, next } = await unwrap(api.GET("/api/snapshots/{id}/films", { params }));
  return next ? [...results, ...(await filmsOf(id, page + 1))] : results;
}

export function allSnapshotFilmsQuery(id: number) {
  return queryOptions({
    queryKey: ["snapshots", id, "all films"],
    queryFn: () => filmsOf(id),
    staleTime: Infinity,
  });
}

/** With no id it does nothing. */
export function leaderboardQuery(id: number | undefined) {
  return queryOptions({
    queryKey: ["snapshots", id, "leaderboard"],
    queryFn:
      id === undefined
        ? skipToken
        : () => unwrap(api.GET("/api/snapshots/{id}/leaderboard", byId(id))),
  });
}

/** An outside model's, for the snapshot's leaderboard. */
export function uploadPredictions(id: number, name: string, file: File | undefined) {
  const form = new FormData();
  form.set("name", name);
  form.set("file", file ?? "");
  // The schema has no type for a file, so the form stands in for the typed body.
  const request = { ...byId(id), body: { name, file: "" }, bodySerializer: () => form };
  return unwrap(api.POST("/api/snapshots/{id}/outside-models", request));
}

/** Starts the job that counts the calls of runs which an older version scored. */
export function countCalls(id: number) {
  return unwrap(api.POST("/api/snapshots/{id}/count-calls", byId(id)));
}

export function snapshotQuery(id: number) {
  return queryOptions({
    queryKey: ["snapshots", id],
    queryFn: () => unwrap(api.GET("/api/snapshots/{id}", byId(id))),
  });
}

export function snapshotFilmsQuery(id: number, query: QueryOf<"/api/snapshots/{id}/films">) {
  return queryOptions({
    queryKey: ["snapshots", id, "films", query],
    queryFn: () =>
      unwrap(api.GET("/api/snapshots/{id}/films", { params: { path: { id }, query } })),
  });
}

/** It is fetched again when the ids of the two rows' runs change. */
export function differenceQuery(
  id: number,
  query: QueryOf<"/api/snapshots/{id}/difference">,
  runs: (number[] | undefined)[],
) {
  return queryOptions({
    queryKey: ["snapshots", id, "difference", query, runs],
    queryFn: () =>
      unwrap(api.GET("/api/snapshots/{id}/difference", { params: { path: { id }, query } })),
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
