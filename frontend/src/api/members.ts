import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, byId, unwrap, WHOLE_LIST } from "./client";
import { projectKey, useProject } from "./project";
import type { Member, QueryOf, Schemas } from "./types";

/** The project's members; none while they load. */
export function useMembers(): Member[] {
  const members = useQuery(membersQuery(useProject().id, WHOLE_LIST));
  return members.data?.results ?? [];
}

/** Those who can be given films. */
export function useLabellers(): Member[] {
  return useMembers().filter(({ role }) => role !== "viewer");
}

/** The project's open invitations. */
export function invitationsQuery(id: number) {
  const params = { path: { id }, query: WHOLE_LIST };
  return queryOptions({
    queryKey: [...projectKey(id), "invitations"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/invitations", { params })),
  });
}

/** What a link invites to. */
export function invitationQuery(secret: string) {
  return queryOptions({
    queryKey: ["invitation", secret],
    queryFn: () => unwrap(api.POST("/api/invitations/look-up", { body: { secret } })),
  });
}

export function acceptInvitation(body: Schemas["AcceptanceRequest"]) {
  return unwrap(api.POST("/api/invitations/accept", { body }));
}

export function createInvitation(projectId: number, body: Schemas["InvitationRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/invitations", { ...byId(projectId), body }));
}

export function revokeInvitation(id: number) {
  return unwrap(api.DELETE("/api/invitations/{id}", byId(id)));
}

export function membersQuery(id: number, query: QueryOf<"/api/projects/{id}/members">) {
  return queryOptions({
    queryKey: [...projectKey(id), "members", query],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{id}/members", { params: { path: { id }, query } })),
  });
}

export function addMember(projectId: number, body: Schemas["NewMemberRequest"]) {
  return unwrap(api.POST("/api/projects/{id}/members", { ...byId(projectId), body }));
}

export function changeMember(id: number, body: Schemas["PatchedRoleChangeRequest"]) {
  return unwrap(api.PATCH("/api/members/{id}", { ...byId(id), body }));
}

export function removeMember(id: number) {
  return unwrap(api.DELETE("/api/members/{id}", byId(id)));
}
