import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";

export const NEIGHBOURS_KEY = ["neighbours"];

export function filmQuery(id: number) {
  return queryOptions({
    queryKey: ["films", id],
    queryFn: () => unwrap(api.GET("/api/films/{id}", { params: { path: { id } } })),
  });
}

export function neighboursQuery(id: number) {
  return queryOptions({
    queryKey: [...NEIGHBOURS_KEY, id],
    queryFn: () => unwrap(api.GET("/api/films/{id}/neighbours", { params: { path: { id } } })),
  });
}
