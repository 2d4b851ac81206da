import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";
import type { QueryOf } from "./types";

/** A project's log or, with no id, that of all that is in no project. */
export function auditQuery(id: number | undefined, query: QueryOf<"/api/audit">) {
  return queryOptions({
    queryKey: ["audit", id, query],
    queryFn: () =>
      unwrap(
        id === undefined
          ? api.GET("/api/audit", { params: { query } })
          : api.GET("/api/projects/{id}/audit", { params: { path: { id }, query } }),
      ),
  });
}
