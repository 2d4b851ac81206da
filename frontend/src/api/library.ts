import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap, WHOLE_LIST } from "./client";
import { projectKey } from "./project";
import type { Schemas } from "./types";

export type LibraryModel = Schemas["LibraryModel"];
/** For each of a model's classes, the id of the project's, or null to leave it out. */
export type ClassIds = (number | null)[];

export const LIBRARY_KEY = ["library"];

export function libraryQuery(query: { page?: number; page_size: number } = WHOLE_LIST) {
  return queryOptions({
    queryKey: [...LIBRARY_KEY, query],
    queryFn: () => unwrap(api.GET("/api/models", { params: { query } })),
  });
}

/** The recipes that a model may have trained on: a project's, or else those that all have. */
export function useRecipeChoices(projectId?: number) {
  return useQuery({
    queryKey: projectId ? [...projectKey(projectId), "recipes"] : ["recipes"],
    queryFn: () =>
      unwrap(
        projectId
          ? api.GET("/api/projects/{id}/recipes", byId(projectId))
          : api.GET("/api/recipes"),
      ),
  });
}

/** Fields that are empty are left out. */
export function uploadModel(file: File, fields: Record<string, string>) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
  form.set("file", file);
  // The schema has no type for a file, so the form stands in for the typed body.
  const body = { name: "", file: "", bead_crop: false, inverted: false };
  return unwrap(api.POST("/api/models", { body, bodySerializer: () => form }));
}

export function removeModel(id: number) {
  return unwrap(api.DELETE("/api/models/{id}", byId(id)));
}

export function shareRun(id: number, name: string) {
  return unwrap(api.POST("/api/runs/{id}/sharing", { ...byId(id), body: { name } }));
}

export function mappingQuery(id: number, model: number) {
  const params = { path: { id, model } };
  return queryOptions({
    queryKey: [...projectKey(id), "mappings", model],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/models/{model}/classes", { params })),
    // A form starts from it, and so must not start from an old one.
    gcTime: 0,
  });
}

export function saveMapping(id: number, model: number, class_ids: ClassIds) {
  const request = { params: { path: { id, model } }, body: { class_ids } };
  return unwrap(api.PUT("/api/projects/{id}/models/{model}/classes", request));
}

export function scoreModel(snapshotId: number, model: string) {
  const request = { ...byId(snapshotId), body: { model } };
  return unwrap(api.POST("/api/snapshots/{id}/library-models", request));
}
