from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.films import regions
from annotations.models import Film, Role
from weldweb.api.annotations.films import FilmEndpoint, FilmSerializer
from weldweb.api.endpoint import FiniteFloatField, Serializer

FAR_PX = 10**6


class RegionSerializer(Serializer):
    points = serializers.ListField(
        child=serializers.ListField(
            child=FiniteFloatField(min_value=-FAR_PX, max_value=FAR_PX), min_length=2, max_length=2
        ),
        min_length=3,
        max_length=regions.MAX_POINTS,
        allow_null=True,
        help_text="The corners of a polygon, as x and y. Null is the whole film.",
    )


class FilmRegion(FilmEndpoint):
    @extend_schema(
        summary="Set the weld region", request=RegionSerializer, responses=FilmSerializer
    )
    def put(self, request: Request, id: int) -> Response:
        film = self.find(Film, id, Role.LABELLER)
        regions.set_region(film, **self.body(RegionSerializer))
        return self.answer(film)

    @extend_schema(summary="Find the weld region again", request=None, responses=FilmSerializer)
    def post(self, request: Request, id: int) -> Response:
        film = self.find(Film, id, Role.LABELLER)
        regions.find_region_again(film)
        return self.answer(film)
