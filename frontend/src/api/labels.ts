import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey } from "./project";
import type { QueryOf, Schemas } from "./types";

export function restoreRevision(id: number, number: number, body: Schemas["SeenRequest"]) {
  const params = { path: { id, number } };
  return unwrap(api.POST("/api/films/{id}/revisions/{number}/restore", { params, body }));
}

export function fetchBoxAtPoint(id: number, query: QueryOf<"/api/films/{id}/proposal">) {
  return unwrap(api.GET("/api/films/{id}/proposal", { params: { path: { id }, query } }));
}

export function boxesQuery(id: number, query: QueryOf<"/api/projects/{id}/boxes">) {
  return queryOptions({
    queryKey: [...projectKey(id), "boxes", query],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/boxes", { params: { path: { id }, query } })),
    // An old copy may show a film that the user has since been drawn to read blind.
    gcTime: 0,
  });
}

export function changeBoxes(projectId: number, body: Schemas["BoxesChangeRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/boxes", { ...byId(projectId), body }));
}
