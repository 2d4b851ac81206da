import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { JobState } from "./types";

export const POLL_MS = 1000;

export function isActive(state: JobState | undefined): boolean {
  return state === "queued" || state === "running";
}

/** Polls a job until it ends. With no id it does nothing. */
export function jobQuery(id: number | null | undefined, pollMs: number) {
  return queryOptions({
    queryKey: ["jobs", id],
    queryFn:
      id == null
        ? skipToken
        : () => unwrap(api.GET("/api/jobs/{id}", { params: { path: { id } } })),
    refetchInterval: ({ state }) => isActive(state.data?.state) && pollMs,
  });
}

export function useJob(id: number | null | undefined, pollMs = POLL_MS) {
  return useQuery(jobQuery(id, pollMs));
}

export function cancelJob(id: number) {
  return unwrap(api.POST("/api/jobs/{id}/cancel", byId(id)));
}
