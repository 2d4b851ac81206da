import { queryOptions, useQuery } from "@tanstack/react-query";
import { useOutletContext, useParams } from "react-router";

import { api, byId, unwrap } from "./client";
import type { Project, QueryOf, Role, Schemas } from "./types";

export const ROLES: readonly Role[] = ["viewer", "labeller", "reviewer", "owner"];

export function hasRole(project: Project, least: Role): boolean {
  return ROLES.indexOf(project.role) >= ROLES.indexOf(least);
}

/** Lists of a project's things are cached below this key, so invalidating it refreshes them too. */
export function projectKey(id: number) {
  return ["projects", id] as const;
}

export function useProjectQuery(id: number) {
  return useQuery({
    queryKey: projectKey(id),
    queryFn: () => unwrap(api.GET("/api/projects/{id}", { params: { path: { id } } })),
  });
}

/** The loaded project, for pages below the project layout. */
export function useProject(): Project {
  return useOutletContext<Project>();
}

/** A numeric part of the URL, such as `filmId`. */
export function useIdParam(name: string): number {
  return Number(useParams()[name]);
}

export function deleteProjectForGood(id: number, body: Schemas["DeletionRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/delete", { ...byId(id), body }));
}

export function restoreProject(id: number) {
  return unwrap(api.POST("/api/projects/{id}/restore", byId(id)));
}

export function changeProject(id: number, body: Schemas["PatchedProjectChangeRequest"]) {
  return unwrap(api.PATCH("/api/projects/{id}", { ...byId(id), body }));
}

export function binProject(id: number) {
  return unwrap(api.DELETE("/api/projects/{id}", byId(id)));
}

export function dashboardQuery(id: number) {
  return queryOptions({
    queryKey: [...projectKey(id), "dashboard"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/dashboard", byId(id))),
  });
}

export function projectsQuery(query: QueryOf<"/api/projects">) {
  return queryOptions({
    queryKey: ["projects", "list", query],
    queryFn: () => unwrap(api.GET("/api/projects", { params: { query } })),
  });
}

export function createProject(body: Schemas["ProjectDetailsRequest"]) {
  return unwrap(api.POST("/api/projects", { body }));
}
