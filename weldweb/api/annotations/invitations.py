from django.contrib.auth import login
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Invitation, Role
from annotations.projects import invitations
from weldweb.accounts.users import create_user
from weldweb.api.accounts.users import password_field, username_field
from weldweb.api.auditing import actor_of
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer
from weldweb.audit.models import Topic
from weldweb.audit.subjects import name_of


class InvitationSerializer(ModelSerializer):
    project_name = serializers.CharField(source="project.name", read_only=True)
    author = serializers.CharField(source="author.username", read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "role", "project", "project_name", "author", "expires_at"]
        read_only_fields = ["project", "expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    secret = serializers.CharField(help_text="Shown only this once. The link is /join#SECRET.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "secret"]


class SecretSerializer(Serializer):
    secret = serializers.CharField(max_length=100)


class NewAccountSerializer(Serializer):
    username = username_field()
    password = password_field()


class AcceptanceSerializer(SecretSerializer):
    account = NewAccountSerializer(required=False, help_text="For someone who has none yet.")


class Invitations(Endpoint):
    @extend_schema(summary="List open invitations", responses=InvitationSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        rows = invitations.open_invitations().filter(project=self.project(id, Role.OWNER))
        return self.page(rows.select_related("project", "author"), InvitationSerializer)

    @extend_schema(
        summary="Invite one person, for a week",
        request=InvitationSerializer,
        responses={201: NewInvitationSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project, role = self.project(id, Role.OWNER), self.body(InvitationSerializer)["role"]
        invitation, secret = invitations.invite(project, role, self.user.pk)
        return Response({**InvitationSerializer(invitation).data, "secret": secret}, status=201)


class InvitationDetail(Endpoint):
    @extend_schema(summary="Revoke an invitation", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        self.find(Invitation, id, Role.OWNER).delete()
        return Response(status=204)


class InvitationLookup(Endpoint):
    permission_classes = [AllowAny]

    # A POST, so that the secret stays out of logs.
    @extend_schema(
        summary="See what a link invites to",
        request=SecretSerializer,
        responses=InvitationSerializer,
    )
    def post(self, request: Request) -> Response:
        invitation = invitations.invitation_with(**self.body(SecretSerializer))
        return Response(InvitationSerializer(invitation).data)


class InvitationAcceptance(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Accept an invitation, as yourself or with a new account that is then signed in",
        request=AcceptanceSerializer,
        responses=InvitationSerializer,
    )
    def post(self, request: Request) -> Response:
        body = self.body(AcceptanceSerializer)
        invitation = invitations.invitation_with(body["secret"])
        if "account" not in body and not request.user.is_authenticated:
            raise NotAuthenticated("Sign in, or choose a user name and password.")
        with transaction.atomic():
            user = create_user(**body["account"]) if "account" in body else self.user
            has_joined = invitations.accept(invitation, user.pk)
        if "account" in body:
            login(request._request, user)
            actor_of(request).record(
                Topic.ACCOUNTS, "Created an account by invitation", name_of(user)
            )
        if has_joined:
            details = {"role": invitation.role, "invited_by": invitation.author.username}
            actor_of(request).record(
                Topic.MEMBERS, "Joined", name_of(invitation), invitation.project, details
            )
        return Response(InvitationSerializer(invitation).data)
