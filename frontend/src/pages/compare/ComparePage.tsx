import { useQuery } from "@tanstack/react-query";

import { useIdParam, useProject } from "../../api/project";
import { labelStoreQuery, useDraftOwner } from "../../editor/openStores";
import { LoadedInProject } from "../../ui/LoadedInProject";
import { Loaded } from "../../ui/States";
import { filmQuery } from "../../viewer/filmQueries";
import { recipesQuery } from "../../viewer/recipeQueries";
import { useObserved } from "../../viewer/useObserved";
import type { LabelStore } from "../../editor/labelStore";
import { Comparison, type ComparisonProps } from "./Comparison";
import { useStudies } from "./queries";

type RoomProps = Omit<ComparisonProps, "labels">;

export function ComparePage() {
  const filmId = useIdParam("filmId");
  const filmResult = useQuery(filmQuery(filmId));
  const recipesResult = useQuery(recipesQuery(useProject().id));
  const studiesResult = useStudies(filmId);
  return (
    <LoadedInProject query={filmResult}>
      {(film) => (
        <Loaded query={recipesResult}>
          {(recipes) => (
            <Loaded query={studiesResult}>
              {(studies) => {
                const [key, room] = [
                  `${film.id} ${film.picture_version}`,
                  { film, recipes, studies },
                ];
                return film.my_reading ? (
                  <Comparison key={key} {...room} labels={null} />
                ) : (
                  <LoadingLabels key={key} {...room} />
                );
              }}
            </Loaded>
          )}
        </Loaded>
      )}
    </LoadedInProject>
  );
}

function LoadingLabels(room: RoomProps) {
  const storeResult = useQuery(labelStoreQuery(useDraftOwner(), room.film.id));
  return <Loaded query={storeResult}>{(store) => <LabelledRoom {...room} store={store} />}</Loaded>;
}

function LabelledRoom({ store, ...room }: RoomProps & { store: LabelStore }) {
  return <Comparison {...room} labels={useObserved(store.labels)} />;
}
