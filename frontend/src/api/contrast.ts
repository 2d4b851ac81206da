import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey } from "./project";
import type { QueryOf, Schemas } from "./types";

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
