import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { Prediction } from "./runs";
import type { QueryOf, Schemas } from "./types";

export function suspectsQuery(id: number, query: QueryOf<"/api/evaluations/{id}/suspects">) {
  return queryOptions({
    queryKey: ["evaluations", id, "suspects", query],
    queryFn: () =>
      unwrap(api.GET("/api/evaluations/{id}/suspects", { params: { path: { id }, query } })),
  });
}

export type Evaluation = Schemas["Evaluation"];
export type Outcomes = Schemas["Outcomes"];
export type Case = Schemas["Case"];
export type CaseFilter = QueryOf<"/api/evaluations/{id}/cases">;

export function evaluationQuery(id: number) {
  return queryOptions({
    queryKey: ["evaluations", id],
    queryFn: () => unwrap(api.GET("/api/evaluations/{id}", byId(id))),
    staleTime: Infinity,
  });
}

export function useOutcomes(id: number, threshold: number) {
  const params = { path: { id }, query: { threshold } };
  return useQuery({
    queryKey: ["evaluations", id, "outcomes", threshold],
    queryFn: () => unwrap(api.GET("/api/evaluations/{id}/outcomes", { params })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}

export function fetchCases(id: number, query: CaseFilter) {
  return unwrap(api.GET("/api/evaluations/{id}/cases", { params: { path: { id }, query } }));
}

/** For a run with no validation films to choose one on, as on the server. */
export const UNTUNED_THRESHOLD = 0.25;

/** The threshold that was chosen for a run on validation films. Undefined until it is known. */
export function useOwnThreshold(run: Prediction | undefined): number | undefined {
  const id = run?.validation ?? 0;
  const { data, error } = useQuery({ ...evaluationQuery(id), enabled: id > 0 });
  return id > 0 && !error ? data?.usual_threshold : UNTUNED_THRESHOLD;
}
