import { useQuery } from "@tanstack/react-query";

import { api, unwrap, WHOLE_LIST } from "../../api/client";
import { projectKey, useProject } from "../../api/project";
import type { Promotion } from "../../api/types";

/** Newest first. */
export function usePromotions() {
  const { id } = useProject();
  const params = { path: { id }, query: WHOLE_LIST };
  return useQuery({
    queryKey: [...projectKey(id), "promotions"],
    queryFn: async () =>
      (await unwrap(api.GET("/api/projects/{id}/promotions", { params }))).results,
  });
}

/** The model in use, if there is one. */
export function usePromoted(): Promotion | undefined {
  return usePromotions().data?.find(({ retired_at }) => retired_at === null);
}
