from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.annotations.snapshots import SnapshotNameSerializer, merge_field
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer, one_line_field
from weldweb.api.experiments.leaderboard import DifferenceSerializer
from weldweb.api.experiments.presets import EstimatedSecondsField, PresetChoice, overrides_field
from weldweb.api.experiments.runs import RunSerializer, ScoredOnQuery, ScoresEndpoint
from weldweb.api.experiments.scores import CurvesRenderer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.api.library.origins import (
    ModelNameSerializer,
    ScoredMappingField,
    pictures_known_field,
)
from weldweb.experiments import studies
from weldweb.experiments.leaderboard import differences_in
from weldweb.experiments.models import (
    MAX_NAME_LENGTH,
    MAX_NOTES_LENGTH,
    Study,
)
from weldweb.experiments.runs import runs_in_full, snapshots_of
from weldweb.experiments.study_notes import describe_study


class StudySummarySerializer(ModelSerializer):
    name = serializers.CharField(help_text="Empty unless someone has named it.")
    snapshot_number = serializers.IntegerField(source="snapshot.number")
    preset = serializers.CharField(source="preset_name")
    folds = serializers.SerializerMethodField(help_text="0 without cross-validation.")

    class Meta:
        model = Study
        fields = [
            *("id", "name", "notes", "project", "snapshot", "snapshot_number", "kind", "detector"),
            *("preset", "bead_crop", "folds", "created_at"),
        ]

    def get_folds(self, study: Study) -> int:
        return len(study.folds)


class StudySerializer(StudySummarySerializer):
    job = JobSerializer(help_text="Preprocesses the snapshot.")
    runs = RunSerializer(many=True)
    settings = serializers.SerializerMethodField(help_text="All that it trains with.")
    overrides = serializers.DictField(help_text="Those that differ from the built-in preset's.")
    changes = serializers.DictField(help_text="Those that differ from `preset`'s, saved or not.")
    estimated_seconds = EstimatedSecondsField()

    class Meta(StudySummarySerializer.Meta):
        fields = [
            *StudySummarySerializer.Meta.fields,
            *("job", "runs", "settings", "overrides", "changes", "estimated_seconds"),
        ]

    def get_settings(self, study: Study) -> dict[str, Any]:
        return study.shown_settings


class StudyDetailSerializer(StudySerializer):
    pictures_known = pictures_known_field()
    library_model = ModelNameSerializer(allow_null=True)
    class_mapping = ScoredMappingField(source="*")
    snapshots = serializers.SerializerMethodField(help_text="Its own, and where it was rescored.")

    class Meta(StudySerializer.Meta):
        fields = [
            *StudySerializer.Meta.fields,
            *("pictures_known", "library_model", "class_mapping", "snapshots"),
        ]

    @extend_schema_field(SnapshotNameSerializer(many=True))
    def get_snapshots(self, study: Study) -> object:
        return SnapshotNameSerializer(snapshots_of(study), many=True).data


class StudyChangeSerializer(ModelSerializer):
    class Meta:
        model = Study
        fields = ["name", "notes"]
        extra_kwargs = {name: {"required": False} for name in fields}


class NewStudySerializer(PresetChoice):
    name = one_line_field(MAX_NAME_LENGTH, required=False, allow_blank=True)
    notes = serializers.CharField(max_length=MAX_NOTES_LENGTH, required=False, allow_blank=True)
    settings = overrides_field()
    start_from = serializers.CharField(
        required=False, help_text="A model of the library that has PyTorch weights, or `random`."
    )
    recipes = serializers.ListField(
        child=serializers.CharField(),
        max_length=20,
        required=False,
        help_text="By default, the detector's `default_recipes`.",
    )
    seeds = serializers.IntegerField(min_value=1, max_value=studies.MAX_SEEDS, default=1)
    folds = serializers.IntegerField(
        min_value=0, default=0, help_text="Cross-validate by weld, with a run for each fold."
    )
    bead_crop = serializers.BooleanField(
        default=False, help_text="Show the detector only weld regions, as `paper` always does."
    )
    merge = merge_field()
    snapshot = serializers.IntegerField(required=False, help_text="By default one is taken now.")


class MoreSeedsSerializer(Serializer):
    count = serializers.IntegerField(min_value=1, max_value=studies.MAX_SEEDS)


class StudyDifferenceSerializer(DifferenceSerializer):
    recipe = serializers.CharField()
    against = serializers.CharField()
    name = serializers.CharField(help_text="That of the recipe's row, among the study's rows.")
    against_name = serializers.CharField()


def studies_in_full() -> QuerySet[Study]:
    runs = Prefetch("runs", runs_in_full())
    return Study.objects.select_related("snapshot", "job").prefetch_related(runs)


class Studies(Endpoint):
    renderer_classes = [CurvesRenderer]

    @extend_schema(summary="List studies", responses=StudySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(studies_in_full().filter(project=self.project(id)), StudySerializer)

    @extend_schema(
        summary="Train recipes × seeds",
        request=NewStudySerializer,
        responses={201: StudySerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project = self.project(id, Role.REVIEWER)
        body = self.body(NewStudySerializer)
        if "snapshot" in body:
            body["snapshot"] = get_object_or_404(project.snapshots, pk=body["snapshot"])
        study = studies.start_study(project, author_id=self.user.pk, **body)
        return Response(StudySerializer(studies_in_full().get(pk=study.pk)).data, status=201)


class StudyDetail(ScoresEndpoint):
    @extend_schema(
        summary="Read a study", parameters=[ScoredOnQuery], responses=StudyDetailSerializer
    )
    def get(self, request: Request, id: int) -> Response:
        study = self.find(studies_in_full(), id)
        context = {"scored_on": self.scored_on(study)}
        return Response(StudyDetailSerializer(study, context=context).data)

    @extend_schema(
        summary="Change a study's name or notes",
        request=StudyChangeSerializer,
        responses=StudyDetailSerializer,
    )
    def patch(self, request: Request, id: int) -> Response:
        study = self.find(studies_in_full(), id, Role.REVIEWER)
        describe_study(study, **self.changes(StudyChangeSerializer, StudyDetailSerializer(study)))
        return Response(StudyDetailSerializer(studies_in_full().get(pk=id)).data)


class StudyCancel(Endpoint):
    @extend_schema(summary="Cancel a study", request=None, responses=StudySerializer)
    def post(self, request: Request, id: int) -> Response:
        studies.cancel_study(self.find(Study, id, Role.REVIEWER))
        return Response(StudySerializer(studies_in_full().get(pk=id)).data)


class StudyResume(Endpoint):
    @extend_schema(
        summary="Resume a study's failed and cancelled runs",
        request=None,
        responses=StudySerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        studies.resume_runs(self.find(Study, id, Role.REVIEWER).runs.all())
        return Response(StudySerializer(studies_in_full().get(pk=id)).data)


class StudySeeds(Endpoint):
    @extend_schema(
        summary="Train more seeds of every recipe",
        request=MoreSeedsSerializer,
        responses=StudySerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        studies.add_seeds(self.find(Study, id, Role.REVIEWER), **self.body(MoreSeedsSerializer))
        return Response(StudySerializer(studies_in_full().get(pk=id)).data)


class StudyDifferences(ScoresEndpoint):
    pagination_class = None

    @extend_schema(
        summary="Each recipe against each before it, as far as they are scored",
        parameters=[ScoredOnQuery],
        responses=StudyDifferenceSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        study = self.find(Study, id)
        return Response(differences_in(study, self.scored_on(study)))
