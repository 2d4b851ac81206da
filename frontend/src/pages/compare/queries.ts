import { skipToken, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import type { LabelBox } from "../../editor/labels";

export function useStudies(id: number) {
  return useQuery({
    queryKey: ["films", id, "studies"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/studies", { params: { path: { id } } })),
  });
}

export function usePredictions(id: number, study: number | null) {
  return useQuery({
    queryKey: ["films", id, "predictions", study],
    queryFn:
      study === null
        ? skipToken
        : () =>
            unwrap(
              api.GET("/api/films/{id}/predictions", {
                params: { path: { id }, query: { study } },
              }),
            ),
  });
}

export type Prediction = NonNullable<ReturnType<typeof usePredictions>["data"]>[number];

/** A box's contrast and profile in each of some pictures that are ready. */
export function useMeasure(film: Film, box: LabelBox | undefined, names: string[]) {
  const polarity = useProject().classes.find(({ id }) => id === box?.class_id)?.polarity;
  const query = box && {
    x: box.x,
    y: box.y,
    width: box.width,
    height: box.height,
    polarity,
    pictures: names.join(),
  };
  return useQuery({
    queryKey: ["films", film.id, "measure", film.picture_version, query],
    queryFn: query?.pictures
      ? () =>
          unwrap(api.GET("/api/films/{id}/measure", { params: { path: { id: film.id }, query } }))
      : skipToken,
  });
}
