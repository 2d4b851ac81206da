import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { projectKey } from "../../api/project";
import type { paths } from "../../api/schema";

type ReadingsFilter = paths["/api/projects/{id}/readings"]["get"]["parameters"]["query"];

export function readingsQuery(id: number, query: ReadingsFilter) {
  return queryOptions({
    queryKey: [...projectKey(id), "readings", query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/readings", { params: { path: { id }, query } })),
  });
}
