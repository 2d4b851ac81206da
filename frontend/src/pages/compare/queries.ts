import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { useProject } from "../../api/project";
import type { Film, Schemas } from "../../api/types";
import type { LabelBox } from "../../editor/labels";
import { filmQuery } from "../../api/filmQueries";
import { evaluationQuery } from "../../features/cases/queries";

export type FilmStudy = Schemas["FilmStudy"];
export type Prediction = Schemas["Prediction"];

/** For a run with no validation films to choose one on, as on the server. */
export const UNTUNED_THRESHOLD = 0.25;

export function useStudies(id: number) {
  return useQuery({
    queryKey: ["films", id, "studies"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/studies", { params: { path: { id } } })),
  });
}

/** The film and its labels as a snapshot froze them, or null without one. */
export function useFrozenFilm(id: number, snapshot: Schemas["SnapshotName"] | undefined) {
  return useQuery({
    queryKey: ["films", id, "frozen", snapshot],
    queryFn: async ({ client }) => {
      if (!snapshot) return null;
      const film = await client.fetchQuery(filmQuery(id, snapshot.id));
      const params = { path: { id, number: film.revision } };
      const labels = await unwrap(api.GET("/api/films/{id}/revisions/{number}", { params }));
      return { film, labels, number: snapshot.number };
    },
    // So that the panes keep their place while another study is fetched.
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}

/** What a study found on the film, in the snapshot that the film is shown in. */
export function usePredictions({ id, snapshot }: Film, study: number | null) {
  return useQuery({
    queryKey: ["films", id, "predictions", study, snapshot],
    queryFn:
      study === null || snapshot === undefined
        ? skipToken
        : () =>
            unwrap(
              api.GET("/api/films/{id}/predictions", {
                params: { path: { id }, query: { study, snapshot } },
              }),
            ),
  });
}

/** The threshold that was chosen for a run on validation films. Undefined until it is known. */
export function useOwnThreshold(run: Prediction | undefined): number | undefined {
  const id = run?.validation ?? 0;
  const { data, error } = useQuery({ ...evaluationQuery(id), enabled: id > 0 });
  return id > 0 && !error ? data?.usual_threshold : UNTUNED_THRESHOLD;
}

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
    snapshot: film.snapshot,
  };
  return useQuery({
    queryKey: ["films", film.id, "measure", film.picture_version, query],
    queryFn: query?.pictures
      ? () =>
          unwrap(api.GET("/api/films/{id}/measure", { params: { path: { id: film.id }, query } }))
      : skipToken,
  });
}
