import { useState } from "react";
import { useSearchParams } from "react-router";

import { useFrozenFilm } from "../../api/films";
import type { FilmStudy } from "../../api/runs";
import type { Film, Recipe } from "../../api/types";
import type { Labels } from "../../editor/labels";
import { Loaded } from "../../ui/States";
import { CompareRoom } from "./CompareRoom";
import { openingSettings, type Settings } from "./settings";

export interface ComparisonProps {
  film: Film;
  /** Null while the user owes a blind reading of the film. */
  labels: Labels | null;
  recipes: Recipe[];
  /** Why each of some other recipes can't be used. */
  problems: Map<string, string>;
  studies: FilmStudy[];
}

/** Predictions are shown on the picture and the labels that they were scored on. */
export function Comparison({ film, labels, recipes, problems, studies }: ComparisonProps) {
  const [search] = useSearchParams();
  const [settings, setSettings] = useState(() =>
    openingSettings(search, recipes, studies, [...problems.keys()]),
  );
  const change = (changes: Partial<Settings>) => setSettings((last) => ({ ...last, ...changes }));
  const study = labels ? studies.find(({ id }) => id === settings.study) : undefined;
  const snapshot = study?.snapshots.find(({ id }) => id === settings.snapshot);
  return (
    <Loaded query={useFrozenFilm(film.id, snapshot)}>
      {(frozen) => (
        <CompareRoom
          {...{ recipes, problems, studies, settings, change }}
          film={frozen?.film ?? film}
          labels={frozen?.labels ?? labels}
          frozenIn={
            frozen && {
              number: frozen.number,
              hasChanged:
                frozen.film.revision !== film.revision ||
                frozen.film.picture_version !== film.picture_version,
            }
          }
        />
      )}
    </Loaded>
  );
}
