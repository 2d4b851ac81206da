import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { api, byId, unwrap } from "../../api/client";
import { projectKey } from "../../api/project";
import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { LabelStore } from "../../editor/labelStore";
import { RegionTool } from "../../editor/regionTool";
import type { UndoHistory } from "../../ui/undoHistory";
import { filmQuery } from "../../viewer/filmQueries";

interface Order {
  points: Film["region"] | "find";
  /** For an undo, the region that it expects to replace. */
  replaces?: Film["region"];
}

/** A film's weld region, with each change saved as it is made. A refused one is taken back. */
export function useRegion(film: Film, store: LabelStore, history: UndoHistory) {
  const queryClient = useQueryClient();
  const show = (latest: Film) => queryClient.setQueryData(filmQuery(film.id).queryKey, latest);
  const send = async ({ points, replaces }: Order): Promise<Order> => {
    const before = await unwrap(api.GET("/api/films/{id}", byId(film.id)));
    if (replaces !== undefined && JSON.stringify(replaces) !== JSON.stringify(before.region)) {
      show(before);
      throw new Error("Someone else has changed the weld region since. Nothing was overwritten.");
    }
    const changed = await unwrap(
      points === "find"
        ? api.POST("/api/films/{id}/region", byId(film.id))
        : api.PUT("/api/films/{id}/region", { ...byId(film.id), body: { points } }),
    );
    show(changed);
    void store.refresh();
    void queryClient.invalidateQueries({ queryKey: [...projectKey(film.project), "films"] });
    return { points: before.region, replaces: changed.region };
  };
  const { mutate, isPending, error } = useAction({
    mutationFn: (points: Order["points"]) => history.perform({ points }, send),
  });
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
