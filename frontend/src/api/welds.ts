import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey } from "./project";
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
