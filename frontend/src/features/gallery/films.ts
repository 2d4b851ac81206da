import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { projectKey } from "../../api/project";
import type { paths } from "../../api/schema";
import type { Film, Project } from "../../api/types";
import { formatCount, plural } from "../../ui/format";

type FilmsFilter = paths["/api/projects/{id}/films"]["get"]["parameters"]["query"];

export const WELD_HINT =
  "Films of one weld stay in one split, so that a detector is never tested on a weld it trained on.";

export const NOT_FOR_TRAINING_HINT =
  "New studies neither train nor score on such films, and say how many they left out. The labels stay.";

export function filmsQuery(id: number, query: FilmsFilter) {
  return queryOptions({
    queryKey: [...projectKey(id), "films", query],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/films", { params: { path: { id }, query } })),
  });
}

export function thumbnailUrl(film: Film): string {
  return `/api/films/${film.id}/thumbnail?v=${film.picture_version}`;
}

/** A film this long takes two columns of a grid. */
export function isStrip(film: Film): boolean {
  return film.width >= 2 * film.height;
}

export function describeContents({ film_count, read_count, label_count }: Project): string {
  if (film_count === 0) return "No films yet";
  const read = read_count === film_count ? "all" : formatCount(read_count);
  return `${plural(film_count, "film")} · ${read} read · ${plural(label_count, "label")}`;
}
