import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { useIdParam, useProject } from "../../api/project";
import { labelStoreQuery, useDraftOwner } from "../../editor/openStores";
import { Loaded, NotFound } from "../../ui/States";
import { pictureOf, prefetch } from "../../viewer/filmPictures";
import { filmQuery } from "../../viewer/filmQueries";
import { Observable } from "../../viewer/observable";
import { LabelRoom } from "./LabelRoom";

export function LabelPage() {
  const project = useProject();
  const filmId = useIdParam("filmId");
  const filmResult = useQuery(filmQuery(filmId));
  const readingId = filmResult.data?.my_reading ?? null;
  const storeResult = useQuery(labelStoreQuery(useDraftOwner(), filmId, readingId));
  const [classId] = useState(() => new Observable(project.classes[0]?.id ?? null));
  // The tiles come while the labels do, rather than after them.
  const { data: loadedFilm } = filmResult;
  useEffect(
    () => loadedFilm && prefetch(pictureOf(loadedFilm), { width: innerWidth, height: innerHeight }),
    [loadedFilm],
  );

  if (filmResult.data && filmResult.data.project !== project.id) return <NotFound />;
  return (
    <Loaded query={filmResult}>
      {(film) => (
        <Loaded query={storeResult}>
          {(store) => (
            <LabelRoom
              key={`${film.id} ${readingId}`}
              film={film}
              store={store}
              classId={classId}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
