import { api, byId, unwrap } from "./client";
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
