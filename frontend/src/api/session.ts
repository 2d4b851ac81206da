import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "./client";
import type { Schemas } from "./types";

export const SESSION_KEY = ["session"];

/** Never refetched by itself: an expired login must not unmount a page that holds unsaved work. */
export function useSession() {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: () => unwrap(api.GET("/api/session")),
    staleTime: "static",
  });
}

/** The signed-in user, for pages below the sign-in gate. */
export function useUser() {
  const user = useSession().data?.user;
  if (!user) throw new Error("useUser needs a signed-in user.");
  return user;
}

export function changePassword(body: Schemas["PasswordChangeRequest"]) {
  return unwrap(api.POST("/api/password", { body }));
}

export function createFirstAccount(body: Schemas["FirstAccountRequest"]) {
  return unwrap(api.POST("/api/first-account", { body }));
}

export function startSession(body: Schemas["SignInRequest"]) {
  return unwrap(api.POST("/api/session", { body }));
}

export function endSession() {
  return unwrap(api.DELETE("/api/session"));
}
