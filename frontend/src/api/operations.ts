import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export function diskQuery() {
  return queryOptions({
    queryKey: ["disk"],
    queryFn: () => unwrap(api.GET("/api/operations/disk")),
  });
}

export function activityQuery() {
  return queryOptions({
    queryKey: ["operations"],
    queryFn: () => unwrap(api.GET("/api/operations")),
  });
}

export function healthQuery() {
  return queryOptions({
    queryKey: ["health"],
    queryFn: () => unwrap(api.GET("/api/health")),
  });
}
