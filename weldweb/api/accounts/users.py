from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.projects.managing import owned_alone
from weldweb.accounts import users
from weldweb.accounts.models import User
from weldweb.api.endpoint import Endpoint, Serializer


def username_field() -> serializers.CharField:
    return serializers.CharField(max_length=150, validators=[User.username_validator])


def password_field(*, required: bool = True) -> serializers.CharField:
    return serializers.CharField(max_length=1000, trim_whitespace=False, required=required)


class UserSerializer(Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()
    is_admin = serializers.BooleanField()
    is_active = serializers.BooleanField()


class AccountSerializer(UserSerializer):
    warning = serializers.SerializerMethodField(
        help_text="What is amiss while the account is disabled, or empty."
    )

    def get_warning(self, user: User) -> str:
        # Only a count, as administrators see no project that they are not members of.
        count = owned_alone(user.pk).count()
        if not count:
            return ""
        return (
            f"{user.username} is the only owner of {count} project{'s' * (count > 1)}, "
            "which nobody can manage while this account is disabled."
        )


class NewUserSerializer(Serializer):
    username = username_field()
    password = password_field()
    is_admin = serializers.BooleanField(required=False)


class UserChangeSerializer(Serializer):
    password = password_field(required=False)
    is_admin = serializers.BooleanField(required=False)
    is_active = serializers.BooleanField(required=False)


class IsAdministrator(BasePermission):
    message = "Only an administrator may do this."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_superuser


class Users(Endpoint):
    permission_classes = [IsAdministrator]

    @extend_schema(summary="List accounts", responses=AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(User.objects.all(), AccountSerializer)

    @extend_schema(
        summary="Add an account", request=NewUserSerializer, responses={201: AccountSerializer}
    )
    def post(self, request: Request) -> Response:
        user = users.create_user(**self.body(NewUserSerializer))
        return Response(AccountSerializer(user).data, status=201)


class UserDetail(Endpoint):
    permission_classes = [IsAdministrator]

    @extend_schema(
        summary="Change an account", request=UserChangeSerializer, responses=AccountSerializer
    )
    def patch(self, request: Request, id: int) -> Response:
        user = get_object_or_404(User, pk=id)
        users.update_user(user, **self.changes(UserChangeSerializer, AccountSerializer(user)))
        return Response(AccountSerializer(user).data)
