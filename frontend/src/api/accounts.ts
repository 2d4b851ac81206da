import { queryOptions } from "@tanstack/react-query";

import { api, byId, unwrap } from "./client";
import type { QueryOf, Schemas } from "./types";

export const ACCOUNTS_KEY = ["accounts"];
export const TOKENS_KEY = ["tokens"];

export function tokensQuery(query: QueryOf<"/api/tokens">) {
  return queryOptions({
    queryKey: [...TOKENS_KEY, query],
    queryFn: () => unwrap(api.GET("/api/tokens", { params: { query } })),
  });
}

export function createToken(body: Schemas["TokenRequest"]) {
  return unwrap(api.POST("/api/tokens", { body }));
}

export function revokeToken(id: number) {
  return unwrap(api.DELETE("/api/tokens/{id}", byId(id)));
}

export function accountsQuery(query: QueryOf<"/api/users">) {
  return queryOptions({
    queryKey: [...ACCOUNTS_KEY, query],
    queryFn: () => unwrap(api.GET("/api/users", { params: { query } })),
  });
}

export function addAccount(body: Schemas["NewUserRequest"]) {
  return unwrap(api.POST("/api/users", { body }));
}

export function changeAccount(id: number, body: Schemas["PatchedUserChangeRequest"]) {
  return unwrap(api.PATCH("/api/users/{id}", { ...byId(id), body }));
}
