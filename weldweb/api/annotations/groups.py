from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.films.gallery import films_by_id
from annotations.models import Role
from annotations.splits import groups
from annotations.splits.leaks import parted_welds
from weldweb.api.annotations.films import MAX_FILMS_AT_ONCE, SplitField
from weldweb.api.endpoint import Endpoint, IdField, Serializer, one_line_field


class GroupSerializer(Serializer):
    name = serializers.CharField(source="group", help_text="List its films with `?group=`.")
    films = serializers.IntegerField()
    guessed = serializers.BooleanField(
        source="inferred", help_text="No one weld id joins all its films."
    )
    split = SplitField(
        source="last_split", allow_null=True, help_text="Null too if an imported split parts it."
    )

    def to_representation(self, instance: dict[str, Any]) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return shown | {"split": None} if instance["is_parted"] else shown


class FilmsBySplitSerializer(Serializer):
    train = serializers.IntegerField()
    val = serializers.IntegerField()
    test = serializers.IntegerField()


class PartedWeldSerializer(Serializer):
    name = serializers.CharField(help_text="That of its group.")
    films = FilmsBySplitSerializer()
    repaired_split = SplitField(
        allow_null=True, help_text="Where exports put all its films. Null while none is read."
    )
    moved_films = serializers.IntegerField(help_text="The read films that this moves.")


class GroupQuery(Serializer):
    only_guessed = serializers.BooleanField(source="only_inferred", default=False)


class RegroupingSerializer(Serializer):
    ids = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_FILMS_AT_ONCE)
    weld = one_line_field(
        200, allow_blank=True, default="", help_text="If empty, each film is a weld of its own."
    )


class Groups(Endpoint):
    @extend_schema(
        summary="The groups of films that stay in one split",
        parameters=[GroupQuery],
        responses=GroupSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        return self.page(
            groups.groups_of(self.project(id), **self.query(GroupQuery)), GroupSerializer
        )

    @extend_schema(
        summary="Take films out of their groups, and give them a weld id",
        request=RegroupingSerializer,
        responses={204: None},
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.REVIEWER), self.body(RegroupingSerializer)
        groups.separate(project, films_by_id(project, body["ids"]), body["weld"])
        return Response(status=204)


class Leaks(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="The welds that an imported split parts", responses=PartedWeldSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        return Response(PartedWeldSerializer(parted_welds(self.project(id)), many=True).data)
