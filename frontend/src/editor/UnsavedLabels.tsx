import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, useMatch } from "react-router";

import { Notice } from "../ui/Notice";
import { filmQuery } from "../viewer/filmQueries";
import { useObserved } from "../viewer/useObserved";
import { filmsWithDrafts } from "./drafts";
import { labelStoreQuery, stuckFilmIds, useDraftOwner } from "./openStores";
import styles from "./UnsavedLabels.module.css";

/** Saves the drafts of earlier visits, and points to other films whose labels are not saved. */
export function UnsavedLabels() {
  const owner = useDraftOwner();
  const queryClient = useQueryClient();
  const openFilmId = Number(useMatch("/projects/:projectId/films/:filmId")?.params.filmId);
  const stuck = useObserved(stuckFilmIds).filter((id) => id !== openFilmId);

  useEffect(() => {
    for (const filmId of filmsWithDrafts(localStorage, owner)) {
      void queryClient.prefetchQuery(labelStoreQuery(owner, filmId));
    }
  }, [queryClient, owner]);

  if (stuck.length === 0) return null;
  return (
    <div className={styles.corner}>
      <Notice tone="warning">
        Your edits to these films are in this browser, but not saved yet:
        <ul>
          {stuck.map((id) => (
            <FilmLink key={id} id={id} />
          ))}
        </ul>
      </Notice>
    </div>
  );
}

function FilmLink({ id }: { id: number }) {
  const { data: film } = useQuery(filmQuery(id));
  return (
    <li>
      {film ? <Link to={`/projects/${film.project}/films/${id}`}>{film.name}</Link> : `Film ${id}`}
    </li>
  );
}
