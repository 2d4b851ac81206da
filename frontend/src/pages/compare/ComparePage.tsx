import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { projectKey, useIdParam, useProject } from "../../api/project";
import { labelStoreQuery, useDraftOwner } from "../../editor/openStores";
import { Loaded, NotFound } from "../../ui/States";
import { filmQuery } from "../../viewer/filmQueries";
import { CompareRoom } from "./CompareRoom";

export function ComparePage() {
  const { id } = useProject();
  const filmId = useIdParam("filmId");
  const filmResult = useQuery(filmQuery(filmId));
  const storeResult = useQuery(labelStoreQuery(useDraftOwner(), filmId));
  const recipesResult = useQuery({
    queryKey: [...projectKey(id), "recipes"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/recipes", { params: { path: { id } } })),
  });

  if (filmResult.data && filmResult.data.project !== id) return <NotFound />;
  return (
    <Loaded query={filmResult}>
      {(film) => (
        <Loaded query={storeResult}>
          {(store) => (
            <Loaded query={recipesResult}>
              {(recipes) => (
                <CompareRoom
                  key={`${film.id} ${film.picture_version}`}
                  film={film}
                  store={store}
                  recipes={recipes}
                />
              )}
            </Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
