import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";
import type { QueryOf } from "./types";

export function suspectsQuery(id: number, query: QueryOf<"/api/evaluations/{id}/suspects">) {
  return queryOptions({
    queryKey: ["evaluations", id, "suspects", query],
    queryFn: () =>
      unwrap(api.GET("/api/evaluations/{id}/suspects", { params: { path: { id }, query } })),
  });
}
