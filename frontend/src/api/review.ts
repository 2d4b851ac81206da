import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap, WHOLE_LIST } from "./client";
import type { Schemas } from "./types";

export function reviewFilm(id: number, body: Schemas["ReviewRequest"]) {
  return unwrap(api.POST("/api/films/{id}/review", { ...byId(id), body }));
}

export function takeBackSubmission(id: number) {
  return unwrap(api.DELETE("/api/films/{id}/review", byId(id)));
}

export function addComment(id: number, body: Schemas["CommentRequest"]) {
  return unwrap(api.POST("/api/films/{id}/comments", { ...byId(id), body }));
}

export function changeComment(id: number, body: Schemas["PatchedCommentChangeRequest"]) {
  return unwrap(api.PATCH("/api/comments/{id}", { ...byId(id), body }));
}

/** A film's reviews, comments and history are cached below this key. */
export function reviewKey(filmId: number) {
  return ["reviews", filmId] as const;
}

export function reviewEventsQuery(id: number) {
  const params = { path: { id }, query: WHOLE_LIST };
  return queryOptions({
    queryKey: [...reviewKey(id), "events"],
    queryFn: async () => (await unwrap(api.GET("/api/films/{id}/review", { params }))).results,
  });
}

/** Oldest first, so that a comment keeps the number on its pin. */
export function commentsQuery(id: number) {
  const params = { path: { id }, query: WHOLE_LIST };
  return queryOptions({
    queryKey: [...reviewKey(id), "comments"],
    queryFn: async () => (await unwrap(api.GET("/api/films/{id}/comments", { params }))).results,
  });
}

export function savesQuery(id: number) {
  return infiniteQueryOptions({
    queryKey: [...reviewKey(id), "saves"],
    queryFn: ({ pageParam: page }) =>
      unwrap(api.GET("/api/films/{id}/revisions", { params: { path: { id }, query: { page } } })),
    initialPageParam: 1,
    getNextPageParam: (last, _, page) => (last.next ? page + 1 : undefined),
  });
}

export function originsQuery(id: number) {
  return queryOptions({
    queryKey: [...reviewKey(id), "origins"],
    queryFn: () => unwrap(api.GET("/api/films/{id}/origins", { params: { path: { id } } })),
  });
}

/** A revision never changes. */
export function revisionQuery(id: number, number: number) {
  const params = { path: { id, number } };
  return queryOptions({
    queryKey: ["revisions", id, number],
    queryFn: () => unwrap(api.GET("/api/films/{id}/revisions/{number}", { params })),
    staleTime: Infinity,
  });
}
