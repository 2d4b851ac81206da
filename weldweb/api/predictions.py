from typing import Any

from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Film
from weldweb.api.boxes import RectangleSerializer
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.films import SplitField
from weldweb.api.studies import StudySummarySerializer
from weldweb.experiments.models import Prediction, Study
from weldweb.experiments.training import split_in


class DetectionSerializer(RectangleSerializer):
    class_index = serializers.IntegerField()
    class_name = serializers.CharField()
    score = serializers.FloatField()


class PredictionSerializer(Shape):
    run = serializers.IntegerField(source="run_id")
    recipe = serializers.CharField(source="run.recipe")
    seed = serializers.IntegerField(source="run.seed")
    split = serializers.SerializerMethodField()
    detections = serializers.SerializerMethodField()

    @extend_schema_field(SplitField())
    def get_split(self, prediction: Prediction) -> str:
        return split_in(prediction.run, prediction.entry)

    @extend_schema_field(DetectionSerializer(many=True))
    def get_detections(self, prediction: Prediction) -> list[dict[str, Any]]:
        names = prediction.run.study.snapshot.class_names
        return [
            {**box._asdict(), "class_index": index, "class_name": names[index], "score": score}
            for box, index, score in prediction.detections
        ]


class PredictionQuery(Shape):
    study = serializers.IntegerField(min_value=1, max_value=2**63 - 1)


def _own_predictions(film: Film) -> QuerySet[Prediction]:
    """Those made on the snapshot that each run was trained on."""
    return Prediction.objects.filter(entry__film=film, entry__snapshot=F("run__study__snapshot"))


class Predictions(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="What each run of a study found on a film",
        parameters=[PredictionQuery],
        responses=PredictionSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        film, study_id = self.sighted_film(id), self.query(PredictionQuery)["study"]
        predictions = _own_predictions(film).filter(run__study=study_id).order_by("run")
        rows = predictions.select_related("run__study__snapshot", "entry")
        return Response(PredictionSerializer(rows, many=True).data)


class FilmStudies(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="The studies that have predictions for a film",
        responses=StudySummarySerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        study_ids = _own_predictions(self.find(Film, id)).values("run__study")
        studies = Study.objects.filter(pk__in=study_ids)
        return Response(StudySummarySerializer(studies.select_related("snapshot"), many=True).data)
