import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { QueryOf } from "./types";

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
