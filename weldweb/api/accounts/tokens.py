from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from weldweb.accounts.models import ApiToken
from weldweb.accounts.tokens import create_token
from weldweb.api.endpoint import Endpoint, ModelSerializer


class TokenSerializer(ModelSerializer):
    name = serializers.CharField(max_length=100)

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "last_used_at"]
        read_only_fields = ["last_used_at"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(help_text="Shown only this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Tokens(Endpoint):
    @extend_schema(summary="List your tokens", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.user.tokens.all(), TokenSerializer)

    @extend_schema(
        summary="Make a token", request=TokenSerializer, responses={201: NewTokenSerializer}
    )
    def post(self, request: Request) -> Response:
        token, secret = create_token(self.user, **self.body(TokenSerializer))
        return Response({**TokenSerializer(token).data, "secret": secret}, status=201)


class TokenDetail(Endpoint):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        get_object_or_404(self.user.tokens, pk=id).delete()
        return Response(status=204)
