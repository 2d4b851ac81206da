import { useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey, useProject } from "./project";

/** The welds that an imported split parts, and where exports put each. */
export function useLeaks() {
  const { id } = useProject();
  return useQuery({
    queryKey: [...projectKey(id), "leaks"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/leaks", byId(id))),
  });
}
