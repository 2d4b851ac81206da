import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { QueryOf, Schemas } from "./types";

export function signVerdict(id: number, body: Schemas["SigningRequest"]) {
  return unwrap(api.POST("/api/inspections/{id}/verdict", { ...byId(id), body }));
}

export function verdictsQuery(id: number, query: QueryOf<"/api/projects/{id}/verdicts">) {
  return queryOptions({
    queryKey: ["inspections", "verdicts", id, query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/verdicts", { params: { path: { id }, query } })),
  });
}

export function inspectFilms(projectId: number, body: Schemas["NewInspectionRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/inspections", { ...byId(projectId), body }));
}

export function waitingWeldsQuery(id: number, query: QueryOf<"/api/projects/{id}/inspections">) {
  return queryOptions({
    queryKey: ["inspections", "waiting", id, query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/inspections", { params: { path: { id }, query } })),
  });
}

export function inspectedWeldQuery(id: number) {
  return queryOptions({
    queryKey: ["inspections", id],
    queryFn: () => unwrap(api.GET("/api/inspections/{id}", byId(id))),
    gcTime: 0,
  });
}
