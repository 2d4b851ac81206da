from typing import Any

from drf_spectacular.utils import extend_schema_field
from pydantic_core import to_json
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer

from weldweb.api.endpoint import Serializer


class CurvesRenderer(JSONRenderer):
    """For answers with many runs' curves, whose floats the standard library is slow to write."""

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return to_json(data, inf_nan_mode="null")


class ClassScoresSerializer(Serializer):
    labels = serializers.IntegerField()
    detections = serializers.IntegerField()
    ap50 = serializers.FloatField(allow_null=True, help_text="Null for a class with no labels.")
    ap50_95 = serializers.FloatField(allow_null=True)
    ap50_all_points = serializers.FloatField(allow_null=True)
    precision_curve = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="At recall 0, 0.01, ... 1."
    )


class ScoresSerializer(Serializer):
    map50 = serializers.FloatField(allow_null=True)
    map50_95 = serializers.FloatField(allow_null=True)
    classes = serializers.DictField(child=ClassScoresSerializer())


@extend_schema_field(ScoresSerializer)
class StoredScoresField(serializers.JSONField):
    """They are stored just as they are answered, which spares going through every curve."""


class SplitScoresSerializer(Serializer):
    train = ScoresSerializer(required=False)
    val = ScoresSerializer(required=False)
    test = ScoresSerializer(required=False)
    held_out = ScoresSerializer(required=False, help_text="Of all folds, kept with the first.")


class EstimateSerializer(Serializer):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval, if there is one.")
    high = serializers.FloatField(allow_null=True)


class ComparedFigureSerializer(EstimateSerializer):
    verdict = serializers.ChoiceField(["better", "worse", "cannot tell"])
    advice = serializers.CharField(help_text="Why there is no telling, and what would help.")
