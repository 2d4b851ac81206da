from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.endpoint import Endpoint, ModelSerializer
from weldweb.assistance.models import ProposalSource
from weldweb.assistance.posting import sources_of, withdraw


class ProposalSourceSerializer(ModelSerializer):
    author = serializers.CharField(
        source="author.username", allow_null=True, help_text="Who posted last."
    )
    posted_at = serializers.DateTimeField()
    film_count = serializers.IntegerField()

    class Meta:
        model = ProposalSource
        fields = ["id", "name", "author", "posted_at", "film_count"]


class ProposalSources(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="List the scripts that have posted proposals",
        responses=ProposalSourceSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        return Response(ProposalSourceSerializer(sources_of(self.project(id)), many=True).data)


class ProposalSourceDetail(Endpoint):
    @extend_schema(
        summary="Withdraw a script's proposals from every film",
        description="Labels that were accepted from them stay.",
        responses={204: None},
    )
    def delete(self, request: Request, id: int) -> Response:
        withdraw(self.find(ProposalSource, id, Role.REVIEWER))
        return Response(status=204)
