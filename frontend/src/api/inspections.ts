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
