import { useEffect, useState } from "react";

import { findRegion, setRegion } from "../../api/films";
import type { Film } from "../../api/types";
import type { LabelStore } from "../../editor/labelStore";
import { RegionTool } from "../../editor/regionTool";
import type { UndoHistory } from "../../ui/undoHistory";
import { useFilmField } from "./useFilmField";

/** A film's weld region, with each change saved as it is made. A refused one is taken back. */
export function useRegion(film: Film, store: LabelStore, history: UndoHistory) {
  const save = async (points: Film["region"] | "find") => {
    const changed = await (points === "find"
      ? findRegion(film.id)
      : setRegion(film.id, { points }));
    void store.refresh();
    return changed;
  };
  const { mutate, isPending, error } = useFilmField<"region", "find">(
    film,
    history,
    "region",
    save,
  );
  const [tool] = useState(
    () => new RegionTool(film, (region) => mutate(region && region.map(({ x, y }) => [x, y]))),
  );
  useEffect(() => {
    if (!isPending) tool.show(film.region?.map(([x, y]) => ({ x: x!, y: y! })) ?? null);
  }, [tool, film.region, isPending, error]);
  // The reason is in the region's panel, which may have been left by now.
  useEffect(() => {
    if (error) tool.isEditing.set(true);
  }, [tool, error]);

  return { tool, findAgain: () => mutate("find"), isSaving: isPending, error };
}

export type RegionEditing = ReturnType<typeof useRegion>;
