import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey, useProject } from "./project";
import type { QueryOf, Schemas } from "./types";

export function regroupFilms(projectId: number, body: Schemas["RegroupingRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/groups", { ...byId(projectId), body }));
}

export function groupsQuery(id: number, query: QueryOf<"/api/projects/{id}/groups">) {
  return queryOptions({
    queryKey: [...projectKey(id), "groups", query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/groups", { params: { path: { id }, query } })),
  });
}

/** The welds that an imported split parts, and where exports put each. */
export function useLeaks() {
  const { id } = useProject();
  return useQuery({
    queryKey: [...projectKey(id), "leaks"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/leaks", byId(id))),
  });
}
