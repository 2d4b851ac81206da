from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import labels
from annotations.models import Film, LabelRevision, Role
from weldweb.api.endpoint import Endpoint, FiniteFloatField, Shape


class RectangleSerializer(Shape):
    x = FiniteFloatField()
    y = FiniteFloatField()
    width = FiniteFloatField()
    height = FiniteFloatField()


class BoxSerializer(RectangleSerializer):
    id = serializers.CharField(max_length=40, help_text="Yours to choose; saves merge by it.")
    class_id = serializers.IntegerField()


class RevisionSerializer(Shape):
    number = serializers.IntegerField()
    is_read = serializers.BooleanField()
    boxes = BoxSerializer(many=True)
    author = serializers.CharField(source="author.username", allow_null=True)
    created_at = serializers.DateTimeField()
    outside_region = serializers.SerializerMethodField(help_text="The ids of such boxes.")

    def get_outside_region(self, revision: LabelRevision) -> list[str]:
        return labels.ids_outside_region(revision.film, revision.boxes)


class LabelSaveSerializer(Shape):
    base_revision = serializers.IntegerField(min_value=0)
    is_read = serializers.BooleanField()
    boxes = serializers.ListField(child=BoxSerializer(), max_length=labels.MAX_BOXES_PER_FILM)


class ClashSerializer(Shape):
    detail = serializers.CharField()
    current = RevisionSerializer()
    clashing_ids = serializers.ListField(child=serializers.CharField())


class Labels(Endpoint):
    @extend_schema(summary="Read a film's labels", responses=RevisionSerializer)
    def get(self, request: Request, id: int) -> Response:
        film = self.find(Film, id)
        return Response(RevisionSerializer(labels.revision_of(film, film.revision)).data)

    @extend_schema(
        summary="Save a film's labels",
        description="Changes since `base_revision` are merged with other people's, box by box.",
        request=LabelSaveSerializer,
        responses={200: RevisionSerializer, 409: ClashSerializer},
    )
    def put(self, request: Request, id: int) -> Response:
        film, body = self.find(Film, id, Role.LABELLER), self.body(LabelSaveSerializer)
        try:
            revision = labels.save_labels(film, author_id=self.user.pk, **body)
        except labels.LabelClashError as clash:
            answer = {"detail": str(clash), "current": clash.current, "clashing_ids": clash.box_ids}
            return Response(ClashSerializer(answer).data, status=409)
        return Response(RevisionSerializer(revision).data)
