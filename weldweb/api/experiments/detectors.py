"""Describes the detectors, so that forms and pages need know none of them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from pipeline.detect import DEFAULT_DETECTOR, detector_named, detectors
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.experiments.estimates import Estimator

SETTING_TYPES = ["integer", "number", "boolean", "text"]


class DetectorChoice(Serializer):
    detector = serializers.CharField(
        default=DEFAULT_DETECTOR, help_text="A name from `/api/detectors`: yolo or classic."
    )


class SettingSerializer(Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    type = serializers.ChoiceField(SETTING_TYPES)
    description = serializers.CharField()
    minimum = serializers.FloatField(allow_null=True)
    maximum = serializers.FloatField(allow_null=True)
    choices = serializers.ListField(child=serializers.CharField())
    suggestions = serializers.ListField(child=serializers.CharField())
    group = serializers.CharField()


class RunPageSerializer(Serializer):
    path = serializers.CharField(help_text="After the address of the run's page.")
    title = serializers.CharField()


class DetectorSerializer(Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    default_preset = serializers.CharField()
    default_recipes = serializers.ListField(child=serializers.CharField())
    suggested_seeds = serializers.IntegerField()
    bead_crop_description = serializers.CharField()
    has_epochs = serializers.BooleanField(help_text="Whether its runs have learning curves.")
    exports_onnx = serializers.BooleanField()
    pages = RunPageSerializer(many=True, help_text="Those that only its runs have.")
    settings = SettingSerializer(many=True)


class PresetSerializer(Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    estimated_seconds = serializers.FloatField(allow_null=True, help_text="For one run.")
    settings = serializers.DictField()


class Detectors(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="List the detectors and their settings", responses=DetectorSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        return Response(DetectorSerializer(list(detectors().values()), many=True).data)


class Presets(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="List a detector's built-in presets",
        parameters=[DetectorChoice],
        responses=PresetSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        detector = detector_named(self.query(DetectorChoice)["detector"])
        estimator = Estimator()
        return Response(
            [
                {
                    "name": name,
                    "description": preset.description,
                    "estimated_seconds": estimator.run(detector.name, preset.settings).seconds,
                    "settings": preset.settings,
                }
                for name, preset in detector.presets.items()
            ]
        )
