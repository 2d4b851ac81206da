from django.contrib.auth import login, logout, update_session_auth_hash
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from weldweb import __version__
from weldweb.accounts import users
from weldweb.accounts.models import User
from weldweb.api.accounts.passwords import checked_user, remember_browser
from weldweb.api.accounts.users import UserSerializer, password_field, username_field
from weldweb.api.endpoint import Endpoint, Serializer


class SessionSerializer(Serializer):
    user = UserSerializer(allow_null=True)
    needs_first_account = serializers.BooleanField()
    version = serializers.CharField()
    installation = serializers.CharField(help_text="Tells installations at one address apart.")


class SignInSerializer(Serializer):
    username = serializers.CharField(max_length=150)
    password = password_field()


class FirstAccountSerializer(Serializer):
    token = serializers.CharField(max_length=100)
    username = username_field()
    password = password_field()


class PasswordChangeSerializer(Serializer):
    old_password = password_field()
    new_password = password_field()


def _session(request: Request, status: int = 200) -> Response:
    get_token(request._request)
    user = request._request.user
    session = {
        "user": user if user.is_authenticated else None,
        "needs_first_account": not User.objects.exists(),
        "version": __version__,
        "installation": salted_hmac("installation", "").hexdigest()[:12],
    }
    response = Response(SessionSerializer(session).data, status=status)
    if user.is_authenticated:
        remember_browser(response, user)
    return response


class Session(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(summary="Who is signed in", responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        return _session(request)

    @extend_schema(summary="Sign in", request=SignInSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        login(request._request, checked_user(request, **self.body(SignInSerializer)))
        return _session(request)

    @extend_schema(summary="Sign out", responses={204: None})
    def delete(self, request: Request) -> Response:
        logout(request._request)
        return Response(status=204)


class FirstAccount(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Create the first account, with the token in the link that the server printed",
        request=FirstAccountSerializer,
        responses={201: SessionSerializer},
    )
    def post(self, request: Request) -> Response:
        login(request._request, users.create_first_account(**self.body(FirstAccountSerializer)))
        return _session(request, status=201)


class Password(Endpoint):
    @extend_schema(
        summary="Change your password", request=PasswordChangeSerializer, responses={204: None}
    )
    def post(self, request: Request) -> Response:
        body = self.body(PasswordChangeSerializer)
        user = checked_user(request, self.user.username, body["old_password"])
        users.change_own_password(user, body["new_password"])
        update_session_auth_hash(request._request, user)
        return Response(status=204)
