import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";

export function filmQuery(id: number) {
  return queryOptions({
    queryKey: ["films", id],
    queryFn: () => unwrap(api.GET("/api/films/{id}", { params: { path: { id } } })),
  });
}

export function neighboursQuery(id: number) {
  return queryOptions({
    queryKey: ["films", id, "neighbours"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/neighbours", { params: { path: { id } } })),
  });
}
