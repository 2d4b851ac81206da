from typing import Any

from django.db.models import Exists, OuterRef, Prefetch
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Film, Snapshot
from weldweb.api.annotations.boxes import RectangleSerializer
from weldweb.api.annotations.films import SplitField
from weldweb.api.annotations.snapshots import SnapshotNameSerializer
from weldweb.api.endpoint import Endpoint, IdField, Serializer
from weldweb.api.experiments.studies import StudySummarySerializer
from weldweb.experiments.models import Evaluation, Prediction, Study
from weldweb.experiments.training import split_in


class DetectionSerializer(RectangleSerializer):
    class_index = serializers.IntegerField()
    class_id = serializers.IntegerField()
    class_name = serializers.CharField(help_text="As in the snapshot. It may be another by now.")
    score = serializers.FloatField()


class PredictionSerializer(Serializer):
    run = serializers.IntegerField(source="run_id")
    recipe = serializers.CharField(source="run.name")
    recipe_version = serializers.CharField(
        source="run.recipe_parameters.version",
        default=None,
        allow_null=True,
        help_text="Of a plug-in.",
    )
    seed = serializers.IntegerField(source="run.seed")
    snapshot = serializers.IntegerField(source="entry.snapshot_id")
    validation = serializers.SerializerMethodField(
        help_text="The run's evaluation on that snapshot's validation films, with its threshold."
    )
    is_outside = serializers.SerializerMethodField()
    split = serializers.SerializerMethodField()
    detections = serializers.SerializerMethodField()

    def get_validation(self, prediction: Prediction) -> int | None:
        own = prediction.run.evaluations.all()
        return next((e.pk for e in own if e.snapshot_id == prediction.entry.snapshot_id), None)

    def get_is_outside(self, prediction: Prediction) -> bool:
        return prediction.run.study.is_outside

    @extend_schema_field(SplitField())
    def get_split(self, prediction: Prediction) -> str:
        return split_in(prediction.run, prediction.entry)

    @extend_schema_field(DetectionSerializer(many=True))
    def get_detections(self, prediction: Prediction) -> list[dict[str, Any]]:
        classes = prediction.entry.snapshot.classes
        return [
            {**box._asdict(), "class_index": index, "score": score}
            | {"class_id": classes[index]["id"], "class_name": classes[index]["name"]}
            for box, index, score in prediction.detections
        ]


class PredictionQuery(Serializer):
    study = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    snapshot = IdField(
        required=False, help_text="By default the study's own, or else the latest with the film."
    )


class FilmStudySerializer(StudySummarySerializer):
    recipes = serializers.SerializerMethodField()
    snapshots = serializers.SerializerMethodField(help_text="Where it has searched this film.")

    class Meta(StudySummarySerializer.Meta):
        fields = [*StudySummarySerializer.Meta.fields, "recipes", "snapshots"]

    def get_recipes(self, study: Study) -> list[str]:
        return list(dict.fromkeys(run.name for run in study.runs.only("recipe", "study")))

    @extend_schema_field(SnapshotNameSerializer(many=True))
    def get_snapshots(self, study: Study) -> object:
        return SnapshotNameSerializer(_searched_in(self.context["film"], study.pk), many=True).data


def _searched_in(film: Film, study_id: int) -> list[Snapshot]:
    """The snapshots in which a study has predictions for a film: its own, then the latest first."""
    rows = Prediction.objects.filter(entry__film=film, run__study=study_id)
    snapshots = Snapshot.objects.filter(pk__in=rows.values("entry__snapshot"))
    own = Exists(Study.objects.filter(pk=study_id, snapshot=OuterRef("pk")))
    return list(snapshots.order_by(own.desc(), "-number"))


def _predictions_on(film: Film, study: int, snapshot: int | None = None) -> list[Prediction]:
    """One for each run, and all on one snapshot."""
    if snapshot is None:
        snapshot = next((each.pk for each in _searched_in(film, study)), None)
    validation = Evaluation.objects.filter(split=Evaluation.Films.VAL).only("run", "snapshot")
    return list(
        Prediction.objects.filter(entry__film=film, entry__snapshot=snapshot, run__study=study)
        .select_related("run__study", "entry__snapshot")
        .prefetch_related(Prefetch("run__evaluations", validation))
        .order_by("run")
    )


class Predictions(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="What each run of a study found on a film",
        parameters=[PredictionQuery],
        responses=PredictionSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        predictions = _predictions_on(self.sighted_film(id), **self.query(PredictionQuery))
        return Response(PredictionSerializer(predictions, many=True).data)


class FilmStudies(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="The studies that have predictions for a film",
        responses=FilmStudySerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        film = self.find(Film, id)
        study_ids = Prediction.objects.filter(entry__film=film).values("run__study")
        studies = Study.objects.filter(pk__in=study_ids).select_related("snapshot")
        return Response(FilmStudySerializer(studies, many=True, context={"film": film}).data)
