import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";

export const NEIGHBOURS_KEY = ["neighbours"];

export function filmQuery(id: number) {
  return queryOptions({
    queryKey: ["films", id],
    queryFn: () => unwrap(api.GET("/api/films/{id}", { params: { path: { id } } })),
  });
}

/** `filter` is a query string of the gallery's filters. */
export function neighboursQuery(id: number, filter = "") {
  return queryOptions({
    queryKey: [...NEIGHBOURS_KEY, id, filter],
    queryFn: () =>
      unwrap(
        api.GET("/api/films/{id}/neighbours", {
          params: { path: { id }, query: Object.fromEntries(new URLSearchParams(filter)) },
        }),
      ),
  });
}
