import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { isActive } from "../../api/jobs";
import type { Film, Job } from "../../api/types";

const POLL_MS = 500;

interface Pictures {
  ready: string[];
  job: Job | null;
}

/** Has the recipes' pictures made, and follows the job so that each shows as soon as it is ready. */
export function usePictures(film: Film, recipes: string[]) {
  const names = [...new Set(recipes)];
  return useQuery({
    queryKey: ["films", film.id, "pictures", film.picture_version, names],
    queryFn: async ({ client, queryKey }): Promise<Pictures> => {
      const last = client.getQueryData<Pictures>(queryKey);
      // Asking for the pictures again would start a failed job afresh, without end.
      if (last?.job && isActive(last.job.state)) {
        const job = await unwrap(
          api.GET("/api/jobs/{id}", { params: { path: { id: last.job.id } } }),
        );
        if (job.state === "failed" || job.state === "cancelled") return { ...last, job };
      }
      const params = { path: { id: film.id } };
      return unwrap(api.POST("/api/films/{id}/pictures", { params, body: { recipes: names } }));
    },
    refetchInterval: ({ state }) => isActive(state.data?.job?.state) && POLL_MS,
    placeholderData: keepPreviousData,
  });
}

export function useStudies(id: number) {
  return useQuery({
    queryKey: ["films", id, "studies"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/studies", { params: { path: { id } } })),
  });
}

export function usePredictions(id: number, study: number | null) {
  return useQuery({
    queryKey: ["films", id, "predictions", study],
    queryFn:
      study === null
        ? skipToken
        : () =>
            unwrap(
              api.GET("/api/films/{id}/predictions", {
                params: { path: { id }, query: { study } },
              }),
            ),
  });
}

export type Prediction = NonNullable<ReturnType<typeof usePredictions>["data"]>[number];
