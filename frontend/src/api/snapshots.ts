import { queryOptions, skipToken } from "@tanstack/react-query";

import { api, byId, unwrap, WHOLE_LIST } from "./client";
import type { Schemas } from "./types";

async function filmsOf(id: number, page = 1): Promise<Schemas["SnapshotFilm"][]> {
  const params = { path: { id }, query: { ...WHOLE_LIST, page } };
  const { results, next } = await unwrap(api.GET("/api/snapshots/{id}/films", { params }));
  return next ? [...results, ...(await filmsOf(id, page + 1))] : results;
}

export function allSnapshotFilmsQuery(id: number) {
  return queryOptions({
    queryKey: ["snapshots", id, "all films"],
    queryFn: () => filmsOf(id),
    staleTime: Infinity,
  });
}

/** With no id it does nothing. */
export function leaderboardQuery(id: number | undefined) {
  return queryOptions({
    queryKey: ["snapshots", id, "leaderboard"],
    queryFn:
      id === undefined
        ? skipToken
        : () => unwrap(api.GET("/api/snapshots/{id}/leaderboard", byId(id))),
  });
}
