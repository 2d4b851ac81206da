import { useQuery } from "@tanstack/react-query";

import { useIdParam, useProject } from "../../api/project";
import type { Film, Recipe } from "../../api/types";
import { labelStoreQuery, useDraftOwner } from "../../editor/openStores";
import { Loaded, NotFound } from "../../ui/States";
import { filmQuery } from "../../viewer/filmQueries";
import { recipesQuery } from "../../viewer/recipeQueries";
import { useObserved } from "../../viewer/useObserved";
import type { LabelStore } from "../../editor/labelStore";
import { CompareRoom } from "./CompareRoom";

interface RoomProps {
  film: Film;
  recipes: Recipe[];
}

export function ComparePage() {
  const { id } = useProject();
  const filmResult = useQuery(filmQuery(useIdParam("filmId")));
  const recipesResult = useQuery(recipesQuery(id));

  if (filmResult.data && filmResult.data.project !== id) return <NotFound />;
  return (
    <Loaded query={filmResult}>
      {(film) => (
        <Loaded query={recipesResult}>
          {(recipes) => {
            const key = `${film.id} ${film.picture_version}`;
            return film.my_reading ? (
              <CompareRoom key={key} film={film} recipes={recipes} labels={null} />
            ) : (
              <LoadingLabels key={key} film={film} recipes={recipes} />
            );
          }}
        </Loaded>
      )}
    </Loaded>
  );
}

function LoadingLabels(room: RoomProps) {
  const storeResult = useQuery(labelStoreQuery(useDraftOwner(), room.film.id));
  return <Loaded query={storeResult}>{(store) => <LabelledRoom {...room} store={store} />}</Loaded>;
}

function LabelledRoom({ store, ...room }: RoomProps & { store: LabelStore }) {
  return <CompareRoom {...room} labels={useObserved(store.labels)} />;
}
