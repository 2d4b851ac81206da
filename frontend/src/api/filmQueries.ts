import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";
import type { Film } from "./types";

export const NEIGHBOURS_KEY = ["neighbours"];

/** The film as it is now, or as a snapshot froze it. */
export function filmQuery(id: number, snapshot?: number) {
  const params = { path: { id }, query: { snapshot } };
  return queryOptions({
    queryKey: snapshot === undefined ? ["films", id] : ["films", id, "in snapshot", snapshot],
    queryFn: async (): Promise<Film> => ({
      ...(await unwrap(api.GET("/api/films/{id}", { params }))),
      snapshot,
    }),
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
