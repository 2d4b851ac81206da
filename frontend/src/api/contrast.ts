import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey, useProject } from "./project";
import type { Film, QueryOf, Schemas } from "./types";

export function surveyDefectsQuery(
  id: number,
  query: QueryOf<"/api/surveys/{id}/defects">,
  projectId: number,
) {
  return queryOptions({
    queryKey: [...projectKey(projectId), "surveys", id, query],
    queryFn: () =>
      unwrap(api.GET("/api/surveys/{id}/defects", { params: { path: { id }, query } })),
    // An old copy may show a film that the user has since been drawn to read blind.
    gcTime: 0,
  });
}

export function surveysQuery(id: number) {
  return queryOptions({
    queryKey: [...projectKey(id), "surveys"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/surveys", byId(id))),
  });
}

export function startSurvey(projectId: number, body: Schemas["NewSurveyRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/surveys", { ...byId(projectId), body }));
}

/** A box's contrast and profile in each of some pictures that are ready. */
export function useMeasure(
  film: Film,
  box: Pick<Schemas["Box"], "x" | "y" | "width" | "height" | "class_id"> | undefined,
  names: string[],
) {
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
