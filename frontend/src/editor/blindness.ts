import type { Labels } from "./labels";

export interface CachedFilm {
  labels: Labels;
  hasUnsavedEdits: boolean;
  /** Whether these labels have been on this tab's screen before. */
  wasShown: boolean;
}

/**
 * Whether labels from the cache may be shown with no word from the server. The user may have been
 * drawn as the film's second reader since they were loaded, and only the server knows.
 */
export function mayShowUnasked(film: CachedFilm, isServerDown: boolean): boolean {
  const { is_read, boxes } = film.labels;
  if (film.hasUnsavedEdits || (!is_read && boxes.length === 0)) return true;
  // Labelling goes on without a server. Only read films are drawn.
  return isServerDown && (film.wasShown || !is_read);
}
