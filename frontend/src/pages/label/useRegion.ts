import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { api, byId, unwrap } from "../../api/client";
import { projectKey } from "../../api/project";
import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { LabelStore } from "../../editor/labelStore";
import { type Region, RegionTool } from "../../editor/regionTool";
import { filmQuery } from "../../viewer/filmQueries";

/** A film's weld region, with each change saved as it is made. A refused one is taken back. */
export function useRegion(film: Film, store: LabelStore) {
  const queryClient = useQueryClient();
  const { mutate, isPending, error } = useAction({
    // One at a time, so that the last change is the one that stays.
    scope: { id: `region of ${film.id}` },
    mutationFn: (region: Region | "find") => {
      if (region === "find") return unwrap(api.POST("/api/films/{id}/region", byId(film.id)));
      const body = { points: region && region.map(({ x, y }) => [x, y]) };
      return unwrap(api.PUT("/api/films/{id}/region", { ...byId(film.id), body }));
    },
    onSuccess: (changed) => {
      queryClient.setQueryData(filmQuery(film.id).queryKey, changed);
      void store.refresh();
      void queryClient.invalidateQueries({ queryKey: [...projectKey(film.project), "films"] });
    },
  });
  const [tool] = useState(() => new RegionTool(film, mutate));
  useEffect(() => {
    if (!isPending) tool.show(film.region?.map(([x, y]) => ({ x: x!, y: y! })) ?? null);
  }, [tool, film.region, isPending, error]);
  // The reason is in the region's panel, which may have been left by now.
  useEffect(() => {
    if (error) tool.isEditing.set(true);
  }, [tool, error]);

  const findAgain = () => {
    tool.remember();
    mutate("find");
  };
  return { tool, findAgain, isSaving: isPending, error };
}

export type RegionEditing = ReturnType<typeof useRegion>;
