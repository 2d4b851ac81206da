import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { Schemas } from "./types";

export function classSetsQuery() {
  return queryOptions({
    queryKey: ["class-sets"],
    queryFn: () => unwrap(api.GET("/api/class-sets")),
    staleTime: "static",
  });
}

export function addClassSet(projectId: number, body: Schemas["ClassSetRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/class-set", { ...byId(projectId), body }));
}

export function deleteClass(id: number) {
  return unwrap(api.DELETE("/api/classes/{id}", byId(id)));
}

export function changeClass(id: number, body: Schemas["PatchedClassDetailsRequest"]) {
  return unwrap(api.PATCH("/api/classes/{id}", { ...byId(id), body }));
}

export function addClass(projectId: number, body: Schemas["ClassDetailsRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/classes", { ...byId(projectId), body }));
}
