from typing import Any

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import films
from annotations.models import Film, Role, Split
from annotations.models.films import FilmPolarity
from annotations.pictures import picture_key
from pipeline.films import TILE_PX, level_count
from pipeline.preprocess import ALGORITHM_VERSION
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.projects import BinQuery


class SplitField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(Split.choices, **options)

    def to_representation(self, value: Any) -> Any:
        return value or None


class FilmSerializer(Shape):
    id = serializers.IntegerField()
    project = serializers.IntegerField(source="project_id")
    name = serializers.CharField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    bit_depth = serializers.IntegerField()
    polarity = serializers.ChoiceField(FilmPolarity.choices, help_text="That of the file.")
    polarity_source = serializers.CharField()
    window_low = serializers.IntegerField()
    window_high = serializers.IntegerField()
    mm_per_px = serializers.FloatField(allow_null=True)
    scale_source = serializers.CharField()
    component_id = serializers.CharField()
    thickness_mm = serializers.FloatField(allow_null=True)
    weld = serializers.CharField()
    split = SplitField(allow_null=True)
    region = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()), allow_null=True
    )
    region_edited = serializers.BooleanField()
    is_read = serializers.BooleanField()
    label_count = serializers.IntegerField()
    outside_count = serializers.IntegerField(help_text="Labels outside the weld region.")
    revision = serializers.IntegerField()
    simulated = serializers.BooleanField()
    binned_at = serializers.DateTimeField(allow_null=True)
    picture_version = serializers.SerializerMethodField(
        help_text="Add it as `?v=` to a picture's address, and browsers may keep the picture."
    )
    tile_size = serializers.SerializerMethodField()
    levels = serializers.SerializerMethodField()

    def get_picture_version(self, film: Film) -> str:
        return picture_version(film)

    def get_tile_size(self, film: Film) -> int:
        return TILE_PX

    def get_levels(self, film: Film) -> int:
        return level_count(film.width, film.height)


def picture_version(film: Film) -> str:
    return f"{picture_key(film)[:12]}-{ALGORITHM_VERSION}"


class FilmQuery(BinQuery):
    search = serializers.CharField(required=False, max_length=255, help_text="In name or weld id.")
    is_read = serializers.BooleanField(required=False)
    split = SplitField(required=False)
    outside = serializers.BooleanField(default=False, help_text="With labels outside the region.")


class FilmChangeSerializer(Shape):
    name = serializers.CharField(max_length=255)
    weld = serializers.CharField(max_length=200, allow_blank=True)


class PolarityChangeSerializer(Shape):
    polarity = serializers.ChoiceField(FilmPolarity.choices)
    labels = serializers.ChoiceField(
        ["keep", "swap"], required=False, help_text="Required when the film has labels."
    )


class NeighboursSerializer(Shape):
    previous = serializers.IntegerField(allow_null=True)
    next = serializers.IntegerField(allow_null=True)
    next_unread = serializers.IntegerField(allow_null=True)
    position = serializers.IntegerField()
    count = serializers.IntegerField()


class Films(Endpoint):
    @extend_schema(
        summary="List films", parameters=[FilmQuery], responses=FilmSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        project, query = self.project(id), self.query(FilmQuery)
        rows = project.films.filter(binned_at__isnull=not query.pop("binned"))
        if query.pop("outside"):
            rows = rows.filter(outside_count__gt=0)
        if search := query.pop("search", ""):
            rows = rows.filter(Q(name__icontains=search) | Q(weld__icontains=search))
        return self.page(rows.filter(**query), FilmSerializer)


class FilmDetail(Endpoint):
    @extend_schema(summary="Read a film", responses=FilmSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(FilmSerializer(self.find(Film, id)).data)

    @extend_schema(summary="Change a film", request=FilmChangeSerializer, responses=FilmSerializer)
    def patch(self, request: Request, id: int) -> Response:
        film = self.find(Film, id, Role.LABELLER)
        films.update_film(film, **self.body(FilmChangeSerializer, partial=True))
        return Response(FilmSerializer(film).data)

    @extend_schema(summary="Move a film to the bin", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        films.set_film_binned(self.find(Film, id, Role.REVIEWER), True)
        return Response(status=204)


class FilmRestore(Endpoint):
    @extend_schema(summary="Take a film out of the bin", request=None, responses=FilmSerializer)
    def post(self, request: Request, id: int) -> Response:
        film = self.find(Film, id, Role.REVIEWER)
        films.set_film_binned(film, False)
        return Response(FilmSerializer(film).data)


class FilmPolarityChange(Endpoint):
    @extend_schema(
        summary="Correct a film's polarity",
        request=PolarityChangeSerializer,
        responses=FilmSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        film, body = self.find(Film, id, Role.LABELLER), self.body(PolarityChangeSerializer)
        films.set_polarity(film, body["polarity"], body.get("labels"), self.user.pk)
        return Response(FilmSerializer(film).data)


class FilmNeighbours(Endpoint):
    @extend_schema(summary="The films before and after one", responses=NeighboursSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(films.neighbours_of(self.find(Film, id)))
