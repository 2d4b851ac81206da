import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

// eslint-disable-next-line no-restricted-imports -- It only fills the cache, and shows nothing.
import { labelStoreQuery, useDraftOwner } from "../../editor/openStores";
import { pictureOf, prefetch } from "../../viewer/filmPictures";
import { filmQuery, neighboursQuery } from "../../api/films";
import type { View } from "../../viewer/view";

/** Leaves the server to the film on show first. */
const DELAY_MS = 400;

/** Loads a film while the one before it is being read, so that it opens at once. */
export function usePrefetchedFilm(filmId: number | null, view: View, filter: string): void {
  const queryClient = useQueryClient();
  const owner = useDraftOwner();

  useEffect(() => {
    if (filmId === null) return;
    let isWanted = true;
    let stop: (() => void) | undefined;
    const load = async () => {
      void queryClient.prefetchQuery(neighboursQuery(filmId, filter));
      await queryClient.prefetchQuery(filmQuery(filmId));
      const film = queryClient.getQueryData(filmQuery(filmId).queryKey);
      if (!film || !isWanted) return;
      void queryClient.prefetchQuery(labelStoreQuery(owner, filmId, film.my_reading));
      stop = prefetch(pictureOf(film), view.pane);
    };
    const timer = setTimeout(() => void load(), DELAY_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      stop?.();
    };
  }, [filmId, view, filter, queryClient, owner]);
}
