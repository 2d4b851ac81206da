from functools import partial
from pathlib import PurePosixPath

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role, Snapshot
from pipeline.formats import SourceFile
from weldweb.api.annotations.snapshots import SnapshotSerializer
from weldweb.api.endpoint import Endpoint, IdField, Serializer, one_line_field
from weldweb.api.experiments.calls import CallsSerializer
from weldweb.api.experiments.runs import RunSerializer
from weldweb.api.experiments.scores import (
    ComparedFigureSerializer,
    CurvesRenderer,
    EstimateSerializer,
    StoredScoresField,
)
from weldweb.api.library.origins import (
    ModelNameSerializer,
    ScoredMappingField,
    pictures_known_field,
)
from weldweb.experiments import leaderboard
from weldweb.experiments.models import Evaluation, Study, StudyKind
from weldweb.experiments.outside import add_outside_model
from weldweb.experiments.runs import snapshots_in_full


class FigureSerializer(EstimateSerializer):
    labels = serializers.IntegerField()
    welds = serializers.IntegerField(help_text="How many have such labels.")


class SeedScoresSerializer(Serializer):
    seed = serializers.IntegerField()
    run = serializers.IntegerField()
    evaluation = serializers.IntegerField()
    scores = StoredScoresField()


class RollUpSerializer(Serializer):
    black = FigureSerializer()
    white = FigureSerializer()


class RowScoresSerializer(Serializer):
    map50 = FigureSerializer()
    map50_95 = serializers.FloatField(allow_null=True)
    classes = serializers.DictField(child=FigureSerializer())
    roll_up = RollUpSerializer()
    seeds = SeedScoresSerializer(many=True)
    calls = CallsSerializer(
        allow_null=True, help_text="Null if an older version scored it: POST to `count-calls`."
    )


class RowSplitsSerializer(Serializer):
    train = RowScoresSerializer(allow_null=True)
    val = RowScoresSerializer(allow_null=True)
    test = RowScoresSerializer(allow_null=True)
    held_out = RowScoresSerializer(allow_null=True, help_text="Only, and alone, with folds.")


class RowSerializer(Serializer):
    key = serializers.CharField()
    name = serializers.CharField(
        help_text="Its recipe or model, and what differs between the rows. No other row has it."
    )
    recipe = serializers.CharField(help_text="Or an outside model's name.")
    study = serializers.IntegerField(source="study.pk", help_text="The latest that it draws on.")
    study_name = serializers.SerializerMethodField()
    study_notes = serializers.SerializerMethodField()
    detector = serializers.CharField(source="study.detector")
    preset = serializers.CharField(source="study.preset_name")
    bead_crop = serializers.BooleanField(source="study.bead_crop")
    folds = serializers.SerializerMethodField(help_text="0 without cross-validation.")
    trained_on = serializers.IntegerField(source="study.snapshot.number")
    kind = serializers.ChoiceField(StudyKind.choices, source="study.kind")
    is_outside = serializers.BooleanField(help_text="Uploaded predictions, or a library model.")
    pictures_known = pictures_known_field(source="study.pictures_known")
    library_model = ModelNameSerializer(source="study.library_model", allow_null=True)
    class_mapping = ScoredMappingField(source="study")
    leaks = serializers.BooleanField(help_text="Scored on a split that parts welds.")
    train_seconds = serializers.FloatField(allow_null=True)
    seconds_per_film = serializers.FloatField(allow_null=True)
    scores = RowSplitsSerializer()

    # Rows are remembered, and a study may have been renamed since.
    def get_study_name(self, row: leaderboard.Row) -> str:
        return str(self.context["studies"].get(row.study.pk, row.study).name)

    def get_study_notes(self, row: leaderboard.Row) -> str:
        return str(self.context["studies"].get(row.study.pk, row.study).notes)

    def get_folds(self, row: leaderboard.Row) -> int:
        return len(row.study.folds)


class LeaderboardSerializer(Serializer):
    snapshot = SnapshotSerializer()
    rows = RowSerializer(many=True)


class LeaderboardQuery(Serializer):
    study = IdField(required=False, help_text="Only this study's runs.")


class DifferenceQuery(Serializer):
    first = serializers.CharField(help_text="A row's key.")
    second = serializers.CharField()
    split = serializers.ChoiceField(Evaluation.Films.choices, required=False)


class DifferenceSerializer(Serializer):
    split = serializers.ChoiceField(Evaluation.Films.choices)
    pairs = serializers.IntegerField(
        help_text="Of recipes in the two rows' studies. The intervals hold for all of them at once."
    )
    map50 = ComparedFigureSerializer()
    classes = serializers.DictField(child=ComparedFigureSerializer())


class OutsideModelSerializer(Serializer):
    name = one_line_field(100)
    file = serializers.FileField(help_text="A COCO results list for the snapshot's COCO export.")


class Leaderboard(Endpoint):
    renderer_classes = [CurvesRenderer]

    @extend_schema(
        summary="A row for each configuration, best on validation films first",
        parameters=[LeaderboardQuery],
        responses=LeaderboardSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        snapshot = self.find(snapshots_in_full(), id)
        study_id = self.query(LeaderboardQuery).get("study")
        study = get_object_or_404(snapshot.project.studies, pk=study_id) if study_id else None
        rows = leaderboard.remembered_rows(snapshot, study)
        studies = Study.objects.only("name", "notes").in_bulk({row.study.pk for row in rows})
        board = {"snapshot": snapshot, "rows": rows}
        return Response(LeaderboardSerializer(board, context={"studies": studies}).data)


class Difference(Endpoint):
    @extend_schema(
        summary="Whether the first row is better than the second",
        parameters=[DifferenceQuery],
        responses=DifferenceSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        rows, query = (
            leaderboard.remembered_rows(self.find(Snapshot, id)),
            self.query(DifferenceQuery),
        )
        first, second = (leaderboard.row_with(rows, query[side]) for side in ("first", "second"))
        return Response(leaderboard.compare_rows(first, second, query.get("split")))


class OutsideModels(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Upload an outside model's predictions",
        request=OutsideModelSerializer,
        responses={201: RunSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        snapshot, body = self.find(Snapshot, id, Role.REVIEWER), self.body(OutsideModelSerializer)
        upload = body["file"]
        file = SourceFile(PurePosixPath(upload.name), upload.size, partial(upload.open, "rb"))
        run = add_outside_model(snapshot, body["name"], file, self.user.pk)
        return Response(RunSerializer(run).data, status=201)
