import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "react-router";

import { Notice } from "../ui/Notice";
import { filmQuery } from "../api/films";
import { useObserved } from "../ui/useObserved";
import { keyOf, type Subject, subjectsWithDrafts } from "./drafts";
import type { LabelStore } from "./labelStore";
import { labelStoreQuery, shownStore, stuckStores, useDraftOwner } from "./openStores";
import { RefusedActions } from "./RefusedActions";
import styles from "./UnsavedLabels.module.css";

/** Saves the drafts of earlier visits, and points to other films whose labels are not saved. */
export function UnsavedLabels() {
  const owner = useDraftOwner();
  const queryClient = useQueryClient();
  const shown = useObserved(shownStore);
  const stuck = useObserved(stuckStores).filter(([store]) => store !== shown);

  useEffect(() => {
    for (const { filmId, readingId } of subjectsWithDrafts(localStorage, owner)) {
      void queryClient.prefetchQuery(labelStoreQuery(owner, filmId, readingId));
    }
  }, [queryClient, owner]);

  if (stuck.length === 0) return null;
  return (
    <div className={styles.corner}>
      <Notice tone="warning">
        Your edits to these films are in this browser, but not saved yet:
        <ul>
          {stuck.map(([store, subject]) => (
            <StuckFilm key={keyOf(subject)} store={store} subject={subject} />
          ))}
        </ul>
      </Notice>
    </div>
  );
}

function StuckFilm({ store, subject }: { store: LabelStore; subject: Subject }) {
  const { data: film } = useQuery(filmQuery(subject.filmId));
  const state = useObserved(store.state);
  const name = film?.name ?? `Film ${subject.filmId}`;
  return (
    <li className="stack tight">
      <p>
        {film ? <Link to={`/projects/${film.project}/films/${film.id}`}>{name}</Link> : name}
        {subject.readingId !== null && " (second reading)"}
        {state.kind === "refused" && `: ${state.message}`}
      </p>
      {state.kind === "refused" && <RefusedActions store={store} filmName={name} />}
    </li>
  );
}
