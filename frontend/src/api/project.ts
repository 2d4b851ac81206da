import { useQuery } from "@tanstack/react-query";
import { useOutletContext, useParams } from "react-router";

import { api, unwrap } from "./client";
import type { Project, Role } from "./types";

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
