import { useQuery } from "@tanstack/react-query";

import { api, unwrap, WHOLE_LIST } from "./client";
import { projectKey, useProject } from "./project";
import type { Member } from "./types";

/** The project's members; none while they load. */
export function useMembers(): Member[] {
  const { id } = useProject();
  const params = { path: { id }, query: WHOLE_LIST };
  const members = useQuery({
    queryKey: [...projectKey(id), "members", WHOLE_LIST],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/members", { params })),
  });
  return members.data?.results ?? [];
}

/** Those who can be given films. */
export function useLabellers(): Member[] {
  return useMembers().filter(({ role }) => role !== "viewer");
}
