import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import { projectKey } from "./project";
import type { QueryOf, Schemas } from "./types";

export function readingsQuery(id: number, query: QueryOf<"/api/projects/{id}/readings">) {
  return queryOptions({
    queryKey: [...projectKey(id), "readings", query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/readings", { params: { path: { id }, query } })),
  });
}

export function readingQuery(id: number) {
  return queryOptions({
    queryKey: ["second reading", id],
    queryFn: () => unwrap(api.GET("/api/readings/{id}", byId(id))),
    // A copy from when it was open would hide that it is finished.
    gcTime: 0,
  });
}

/** The first of the readings that pass a filter, fetched afresh for each one that is shown. */
export function readingAfterQuery(
  id: number,
  shownId: number,
  filter: QueryOf<"/api/projects/{id}/readings">,
) {
  const params = { path: { id }, query: { ...filter, page_size: 1 } };
  return queryOptions({
    queryKey: [...projectKey(id), "reading after", shownId, filter],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/readings", { params })),
  });
}

export function settleReading(id: number, body: Schemas["SettlementRequest"]) {
  return unwrap(api.POST("/api/readings/{id}/settle", { ...byId(id), body }));
}

export function finishReading(id: number, body: Schemas["SeenRequest"]) {
  return unwrap(api.POST("/api/readings/{id}/finish", { ...byId(id), body }));
}

export function withdrawReading(id: number) {
  return unwrap(api.DELETE("/api/readings/{id}", byId(id)));
}

export function agreementQuery(id: number) {
  return queryOptions({
    queryKey: [...projectKey(id), "agreement"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/agreement", byId(id))),
  });
}

export function drawReadings(projectId: number, body: Schemas["NewReadingsRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/readings", { ...byId(projectId), body }));
}
