from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Membership, Role
from annotations.projects import managing
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer


class RoleChangeSerializer(Serializer):
    role = serializers.ChoiceField(Role.choices)


class NewMemberSerializer(RoleChangeSerializer):
    username = serializers.CharField(max_length=150)


class MemberSerializer(ModelSerializer):
    username = serializers.CharField(source="user.username")
    is_active = serializers.BooleanField(
        source="user.is_active", help_text="False if the account is disabled."
    )

    class Meta:
        model = Membership
        fields = ["role", "id", "user_id", "username", "is_active"]


class Members(Endpoint):
    @extend_schema(summary="List members", responses=MemberSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(self.project(id).memberships.select_related("user"), MemberSerializer)

    @extend_schema(
        summary="Add a member", request=NewMemberSerializer, responses={201: MemberSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        member = managing.add_member(self.project(id, Role.OWNER), **self.body(NewMemberSerializer))
        return Response(MemberSerializer(member).data, status=201)


class MemberDetail(Endpoint):
    @extend_schema(
        summary="Change a member's role", request=RoleChangeSerializer, responses=MemberSerializer
    )
    def patch(self, request: Request, id: int) -> Response:
        member = self.find(Membership, id, Role.OWNER)
        changes = self.changes(RoleChangeSerializer, MemberSerializer(member), partial=False)
        managing.set_role(member, **changes)
        return Response(MemberSerializer(member).data)

    @extend_schema(summary="Remove a member", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        managing.set_role(self.find(Membership, id, Role.OWNER), None)
        return Response(status=204)
