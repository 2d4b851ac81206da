import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";

import { ApiError } from "../api/client";
import type { Film } from "../api/types";
import { LoadedInProject } from "../ui/LoadedInProject";
import { ErrorState, Loaded, Loading } from "../ui/States";
import { filmQuery } from "../api/films";
import { mayShowUnasked } from "./blindness";
import type { LabelStore } from "./labelStore";
import { closeStore, labelStoreQuery, useDraftOwner } from "./openStores";

interface OpenFilmProps {
  filmId: number;
  /** The store is the second reading's, if the user has one open on the film. */
  children: (film: Film, store: LabelStore) => ReactNode;
}

const shownStores = new WeakSet<LabelStore>();

/** Loads a film with the labels that this user may see. Pages get labels in no other way. */
export function OpenFilm(props: OpenFilmProps) {
  return <OneFilm key={props.filmId} {...props} />;
}

function OneFilm({ filmId, children }: OpenFilmProps) {
  const [openedAt] = useState(Date.now);
  const filmResult = useQuery(filmQuery(filmId));
  const readingId = filmResult.data?.my_reading ?? null;
  const storeResult = useQuery(labelStoreQuery(useDraftOwner(), filmId, readingId));
  const { data: store } = storeResult;
  useFirstReadingForgotten(filmId, readingId);

  const { failureReason } = filmResult;
  const isServerDown = failureReason instanceof ApiError && failureReason.isTransient;
  const [isCleared, setCleared] = useState(false);
  const isConfirmed = readingId !== null || filmResult.dataUpdatedAt >= openedAt;
  if (!isCleared && (isConfirmed || (store && mayShowUnasked(cacheOf(store), isServerDown)))) {
    setCleared(true);
  }
  useEffect(() => {
    if (isCleared && store) shownStores.add(store);
  }, [isCleared, store]);

  if (!isCleared) {
    const { error, refetch } = filmResult;
    return error ? <ErrorState error={error} onRetry={() => void refetch()} /> : <Loading />;
  }
  return (
    <LoadedInProject query={filmResult}>
      {(film) => <Loaded query={storeResult}>{(store) => children(film, store)}</Loaded>}
    </LoadedInProject>
  );
}

function cacheOf(store: LabelStore) {
  const hasUnsavedEdits = store.state.get().kind !== "saved";
  return { labels: store.labels.get(), hasUnsavedEdits, wasShown: shownStores.has(store) };
}

/** Drops all that was loaded before the user was drawn: any other page's data may hold its boxes. */
function useFirstReadingForgotten(filmId: number, readingId: number | null): void {
  const queryClient = useQueryClient();
  useEffect(() => {
    if (readingId === null) return;
    closeStore({ filmId, readingId: null });
    queryClient.removeQueries({ type: "inactive" });
  }, [queryClient, filmId, readingId]);
}
