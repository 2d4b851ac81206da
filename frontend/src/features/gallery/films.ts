import type { Film, Project } from "../../api/types";
import { formatCount, plural } from "../../ui/format";

export const WELD_HINT =
  "Films of one weld stay in one split, so that a detector is never tested on a weld it trained on.";

export const NOT_FOR_TRAINING_HINT =
  "New studies neither train nor score on such films, and say how many they left out. The labels stay.";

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
