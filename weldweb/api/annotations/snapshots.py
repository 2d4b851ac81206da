from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.labels.saving import defects_in
from annotations.models import ClassPolarity, Role, Snapshot, SnapshotFilm
from annotations.review.readings import blind_films
from annotations.splits.merging_classes import merge_like
from annotations.splits.snapshots import take_snapshot
from pipeline.errors import InputError
from pipeline.formats.class_names import MAX_CLASSES
from weldweb.api.annotations.films import SplitField
from weldweb.api.endpoint import Endpoint, IdField, ModelSerializer, Serializer
from weldweb.api.paging import IdsFirst
from weldweb.experiments.runs import snapshots_in_full


class SnapshotClassSerializer(Serializer):
    name = serializers.CharField()
    polarity = serializers.ChoiceField(ClassPolarity.choices)
    merges = serializers.SerializerMethodField(
        help_text="The project's classes that it merges. Empty if it is one of them."
    )

    def get_merges(self, snapshot_class: dict[str, Any]) -> list[str]:
        return [member["name"] for member in snapshot_class.get("members", [])]


class LeftOutSerializer(Serializer):
    train = serializers.IntegerField(default=0)
    val = serializers.IntegerField(default=0)
    test = serializers.IntegerField(default=0)
    none = serializers.IntegerField(default=0, help_text="Those whose weld had no split.")


def merge_field() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(), max_length=MAX_CLASSES),
        required=False,
        help_text='Classes to train and score as one, as in `{"crack": ["long crack", "cross '
        'crack"]}`. `*` stands for all that are not named. The labels stay as they are.',
    )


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


class SnapshotNameSerializer(ModelSerializer):
    number = serializers.IntegerField(help_text="Counts from 1 in each project.")

    class Meta:
        model = Snapshot
        fields = ["id", "number"]


class SnapshotSerializer(SnapshotNameSerializer):
    run_count = serializers.IntegerField()
    classes = SnapshotClassSerializer(many=True)
    splits = SplitSummariesSerializer()
    left_out = LeftOutSerializer(help_text="The read films that were flagged as not for training.")
    flagged_since = serializers.IntegerField(help_text="Its films that have that flag by now.")
    leaks = serializers.BooleanField(help_text="An imported split that parts welds was kept.")
    repaired = serializers.BooleanField(help_text="Such a split was mended.")
    warnings = serializers.ListField(child=serializers.CharField())

    class Meta(SnapshotNameSerializer.Meta):
        fields = [
            *SnapshotNameSerializer.Meta.fields,
            *("project", "created_at", "run_count", "classes", "splits", "left_out"),
            *("flagged_since", "leaks", "repaired", "warnings"),
        ]


class SnapshotFilmSerializer(ModelSerializer):
    weld = serializers.CharField(source="group")
    split = SplitField()
    label_count = serializers.SerializerMethodField()

    class Meta:
        model = SnapshotFilm
        fields = ["film_id", "name", "weld", "split", "label_count"]

    def get_label_count(self, entry: SnapshotFilm) -> int:
        is_hidden = entry.film_id in self.context["blind_film_ids"]
        return 0 if is_hidden else len(defects_in(entry.revision.boxes))


class NewSnapshotSerializer(Serializer):
    keep_leaks = serializers.BooleanField(
        default=False, help_text="Keep an imported split even though it parts welds."
    )
    merge = merge_field()
    merge_like = IdField(required=False, help_text="Merge classes as this earlier snapshot did.")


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
        project, body = self.project(id, Role.REVIEWER), self.body(NewSnapshotSerializer)
        if "merge_like" in body:
            if body.get("merge"):
                raise InputError("Give either `merge` or `merge_like`.")
            earlier = get_object_or_404(project.snapshots, pk=body.pop("merge_like"))
            body["merge"] = merge_like(earlier)
        snapshot = take_snapshot(project, **body)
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
