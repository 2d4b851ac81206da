from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Film
from weldweb.api.boxes import RectangleSerializer
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.films import SplitField
from weldweb.api.studies import StudySummarySerializer
from weldweb.experiments.models import OUTSIDE, Prediction, Study
from weldweb.experiments.training import split_in


class DetectionSerializer(RectangleSerializer):
    class_index = serializers.IntegerField()
    class_name = serializers.CharField()
    score = serializers.FloatField()


class PredictionSerializer(Shape):
    run = serializers.IntegerField(source="run_id")
    recipe = serializers.CharField(source="run.recipe")
    seed = serializers.IntegerField(source="run.seed")
    is_outside = serializers.SerializerMethodField()
    split = serializers.SerializerMethodField()
    detections = serializers.SerializerMethodField()

    def get_is_outside(self, prediction: Prediction) -> bool:
        return prediction.run.study.preset == OUTSIDE

    @extend_schema_field(SplitField())
    def get_split(self, prediction: Prediction) -> str:
        return split_in(prediction.run, prediction.entry)

    @extend_schema_field(DetectionSerializer(many=True))
    def get_detections(self, prediction: Prediction) -> list[dict[str, Any]]:
        names = prediction.entry.snapshot.class_names
        return [
            {**box._asdict(), "class_index": index, "class_name": names[index], "score": score}
            for box, index, score in prediction.detections
        ]


class PredictionQuery(Shape):
    study = serializers.IntegerField(min_value=1, max_value=2**63 - 1)


def _predictions_on(film: Film, study_id: int) -> list[Prediction]:
    """One for each run: on the snapshot that it was trained on, or else where it was rescored."""
    rows = Prediction.objects.filter(entry__film=film, run__study=study_id)
    by_run: dict[int, Prediction] = {}
    for row in rows.select_related("run__study", "entry__snapshot").order_by("run", "-entry"):
        if row.run_id not in by_run or row.entry.snapshot_id == row.run.study.snapshot_id:
            by_run[row.run_id] = row
    return list(by_run.values())


class Predictions(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="What each run of a study found on a film",
        parameters=[PredictionQuery],
        responses=PredictionSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        film, study_id = self.sighted_film(id), self.query(PredictionQuery)["study"]
        return Response(PredictionSerializer(_predictions_on(film, study_id), many=True).data)


class FilmStudies(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="The studies that have predictions for a film",
        responses=StudySummarySerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        study_ids = Prediction.objects.filter(entry__film=self.find(Film, id)).values("run__study")
        studies = Study.objects.filter(pk__in=study_ids)
        return Response(StudySummarySerializer(studies.select_related("snapshot"), many=True).data)
