import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap } from "../../api/client";
import { isActive, POLL_MS } from "../../api/jobs";
import type { Schemas } from "../../api/types";
import type { CaseFilter } from "./address";

export type Evaluation = Schemas["Evaluation"];
export type Outcomes = Schemas["Outcomes"];
export type Case = Schemas["Case"];

/** With its scores on a snapshot, by default the one that it trained on. */
export function runQuery(id: number, snapshot?: number) {
  const params = { path: { id }, query: { snapshot } };
  return queryOptions({
    queryKey: ["runs", id, snapshot],
    queryFn: () => unwrap(api.GET("/api/runs/{id}", { params })),
    refetchInterval: ({ state }) => isActive(state.data?.state) && POLL_MS,
  });
}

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
