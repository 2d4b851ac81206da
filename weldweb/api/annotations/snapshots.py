from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.labels.saving import defects_in
from annotations.models import ClassPolarity, Role, Snapshot, SnapshotFilm
from annotations.review.readings import blind_films
from annotations.splits.snapshots import take_snapshot
from weldweb.api.annotations.films import SplitField
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.api.paging import IdsFirst
from weldweb.experiments.runs import snapshots_in_full


class SnapshotClassSerializer(Serializer):
    name = serializers.CharField()
    polarity = serializers.ChoiceField(ClassPolarity.choices)


class SplitSummarySerializer(Serializer):
    films = serializers.IntegerField()
    welds = serializers.IntegerField()
    labels = serializers.ListField(child=serializers.IntegerField(), help_text="Of each class.")
    class_welds = serializers.ListField(
        child=serializers.IntegerField(), help_text="How many welds have each class."
    )


class SplitSummariesSerializer(Serializer):
    train = SplitSummarySerializer()
    val = SplitSummarySerializer()
    test = SplitSummarySerializer()


class SnapshotNameSerializer(Serializer):
    id = serializers.IntegerField()
    number = serializers.IntegerField(help_text="Counts from 1 in each project.")


class SnapshotSerializer(SnapshotNameSerializer):
    project = serializers.IntegerField(source="project_id")
    created_at = serializers.DateTimeField()
    run_count = serializers.IntegerField()
    classes = SnapshotClassSerializer(many=True)
    splits = SplitSummariesSerializer()
    leaks = serializers.BooleanField(help_text="An imported split that parts welds was kept.")
    repaired = serializers.BooleanField(help_text="Such a split was mended.")
    warnings = serializers.ListField(child=serializers.CharField())


class SnapshotFilmSerializer(Serializer):
    film_id = serializers.IntegerField()
    name = serializers.CharField()
    weld = serializers.CharField(source="group")
    split = SplitField()
    label_count = serializers.SerializerMethodField()

    def get_label_count(self, entry: SnapshotFilm) -> int:
        is_hidden = entry.film_id in self.context["blind_film_ids"]
        return 0 if is_hidden else len(defects_in(entry.revision.boxes))


class NewSnapshotSerializer(Serializer):
    keep_leaks = serializers.BooleanField(
        default=False, help_text="Keep an imported split even though it parts welds."
    )


class SplitQuery(Serializer):
    split = SplitField(required=False)


class Snapshots(Endpoint):
    @extend_schema(summary="List snapshots", responses=SnapshotSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(snapshots_in_full().filter(project=self.project(id)), SnapshotSerializer)

    @extend_schema(
        summary="Take a snapshot, or get the one that nothing has changed since",
        request=NewSnapshotSerializer,
        responses={201: SnapshotSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        snapshot = take_snapshot(
            self.project(id, Role.REVIEWER), **self.body(NewSnapshotSerializer)
        )
        return Response(
            SnapshotSerializer(snapshots_in_full().get(pk=snapshot.pk)).data, status=201
        )


class SnapshotDetail(Endpoint):
    @extend_schema(summary="Read a snapshot", responses=SnapshotSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(SnapshotSerializer(self.find(snapshots_in_full(), id)).data)


class SnapshotFilms(Endpoint):
    @property
    def context(self) -> dict[str, Any]:
        return {"blind_film_ids": set(blind_films(self.user.pk))}

    @extend_schema(
        summary="List a snapshot's films",
        parameters=[SplitQuery],
        responses=SnapshotFilmSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        entries = self.find(Snapshot, id).films.filter(**self.query(SplitQuery))
        return self.page(
            IdsFirst(entries, SnapshotFilm.objects.select_related("revision")),
            SnapshotFilmSerializer,
        )
