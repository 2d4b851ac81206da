import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { isActive, POLL_MS } from "./jobs";
import type { Film, QueryOf, Schemas } from "./types";

export function candidatesQuery(id: number, query: QueryOf<"/api/films/{id}/candidates">) {
  return queryOptions({
    queryKey: ["films", id, "candidates", query.run],
    queryFn: () =>
      unwrap(api.GET("/api/films/{id}/candidates", { params: { path: { id }, query } })),
    staleTime: Infinity,
  });
}

export function gridQuery(id: number) {
  return queryOptions({
    queryKey: ["runs", id, "grid"],
    queryFn: () => unwrap(api.GET("/api/runs/{id}/grid", byId(id))),
    staleTime: Infinity,
  });
}

/** With its scores on a snapshot, by default the one that it trained on. */
export function runQuery(id: number, snapshot?: number) {
  const params = { path: { id }, query: { snapshot } };
  return queryOptions({
    queryKey: ["runs", id, snapshot],
    queryFn: () => unwrap(api.GET("/api/runs/{id}", { params })),
    refetchInterval: ({ state }) => isActive(state.data?.state) && POLL_MS,
  });
}

export type FilmStudy = Schemas["FilmStudy"];
export type Prediction = Schemas["Prediction"];

export function useStudies(id: number) {
  return useQuery({
    queryKey: ["films", id, "studies"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/studies", { params: { path: { id } } })),
  });
}

/** What a study found on the film, in the snapshot that the film is shown in. */
export function usePredictions({ id, snapshot }: Film, study: number | null) {
  return useQuery({
    queryKey: ["films", id, "predictions", study, snapshot],
    queryFn:
      study === null || snapshot === undefined
        ? skipToken
        : () =>
            unwrap(
              api.GET("/api/films/{id}/predictions", {
                params: { path: { id }, query: { study, snapshot } },
              }),
            ),
  });
}

export function withdrawRun(id: number) {
  return unwrap(api.DELETE("/api/runs/{id}", byId(id)));
}

export function cancelRun(id: number) {
  return unwrap(api.POST("/api/runs/{id}/cancel", byId(id)));
}

export function resumeRun(id: number) {
  return unwrap(api.POST("/api/runs/{id}/resume", byId(id)));
}
