"""A project's saved presets, and trying settings before a study starts."""

from contextlib import suppress
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic_core import from_json
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from weldweb.api.endpoint import Endpoint, ModelSerializer, Serializer, one_line_field
from weldweb.experiments.estimates import Estimator, training_devices
from weldweb.experiments.models import SavedPreset, Study, stated_settings
from weldweb.experiments.plans import plan_training
from weldweb.experiments.saved_presets import save_preset


class PresetChoice(Serializer):
    detector = serializers.CharField(
        required=False,
        help_text="A name from `/api/detectors`. By default yolo, or the saved preset's.",
    )
    preset = serializers.CharField(help_text="A built-in one, or one that the project has saved.")


def overrides_field() -> serializers.DictField:
    return serializers.DictField(
        required=False, help_text="Values in place of the preset's. `/api/detectors` has the keys."
    )


class EstimatedSecondsField(serializers.FloatField):
    """One field serves all the rows of a list, and so does its estimator."""

    def __init__(self) -> None:
        super().__init__(source="*", read_only=True, allow_null=True, help_text="For one run.")
        self._estimator = Estimator()

    def to_representation(self, value: Any) -> Any:
        if isinstance(value, Study) and value.is_outside:
            return None
        return self._estimator.run(value.detector, value.full_settings).seconds


class NewPresetSerializer(PresetChoice):
    echoed = ("id", "overrides", "estimated_seconds")

    name = serializers.CharField()
    description = one_line_field(200, required=False, allow_blank=True)
    settings = overrides_field()


class SavedPresetSerializer(ModelSerializer):
    settings = serializers.SerializerMethodField(help_text="All of them.")
    overrides = serializers.DictField(help_text="What it changes in the built-in `preset`.")
    estimated_seconds = EstimatedSecondsField()

    class Meta:
        model = SavedPreset
        fields = [
            "id",
            "name",
            "description",
            "detector",
            "preset",
            "settings",
            "overrides",
            "estimated_seconds",
        ]

    def get_settings(self, saved: SavedPreset) -> dict[str, Any]:
        return stated_settings(saved.detector, saved.full_settings)


class PlanQuery(PresetChoice):
    settings = serializers.CharField(
        required=False, max_length=4000, help_text="Those of a new study, as a JSON object."
    )

    def validate_settings(self, text: str) -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(settings := from_json(text), dict):
                return settings
        raise serializers.ValidationError('It must be a JSON object, like {"steps": 500}.')


class TrainingPlanSerializer(Serializer):
    settings = serializers.DictField(help_text="All of them, as a study would store them.")
    estimated_seconds = serializers.FloatField(allow_null=True, help_text="For one run.")
    is_measured = serializers.BooleanField(
        help_text="Whether that is from this installation's runs, and not for two idle cores."
    )
    devices = serializers.ListField(
        child=serializers.CharField(),
        help_text="What the training workers say they would use: `cpu`, or a GPU's name.",
    )
    always_crops = serializers.BooleanField(help_text="Whether it implies `bead_crop`.")
    pictures_known = serializers.BooleanField(
        help_text="False if it starts from a model whose training pictures are unknown."
    )


class TrainingPlan(Endpoint):
    @extend_schema(
        summary="Check settings, and estimate a run with them",
        description="It refuses the settings that starting a study would, and starts nothing.",
        parameters=[PlanQuery],
        responses=TrainingPlanSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        project, query = self.project(id, Role.REVIEWER), self.query(PlanQuery)
        plan = plan_training(project, **query)
        estimate = Estimator().run(plan.detector, plan.settings)
        return Response(
            {
                "settings": stated_settings(plan.detector, plan.settings),
                "estimated_seconds": estimate.seconds,
                "is_measured": estimate.is_measured,
                "devices": training_devices(plan.detector),
                "always_crops": plan.always_crops,
                "pictures_known": not plan.start_from or plan.start_from.pictures_known,
            }
        )


class SavedPresets(Endpoint):
    pagination_class = None

    @extend_schema(summary="List saved presets", responses=SavedPresetSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return Response(SavedPresetSerializer(self.project(id).presets.all(), many=True).data)

    @extend_schema(
        summary="Save a preset", request=NewPresetSerializer, responses={201: SavedPresetSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        new = SavedPreset(project=self.project(id, Role.REVIEWER))
        saved = save_preset(new, **self.body(NewPresetSerializer))
        return Response(SavedPresetSerializer(saved).data, status=201)


class SavedPresetDetail(Endpoint):
    @extend_schema(
        summary="Change a saved preset",
        description="`settings` replaces all that it overrides. No study changes.",
        request=NewPresetSerializer,
        responses=SavedPresetSerializer,
    )
    def patch(self, request: Request, id: int) -> Response:
        saved = self.find(SavedPreset, id, Role.REVIEWER)
        changes = self.changes(NewPresetSerializer, SavedPresetSerializer(saved))
        return Response(SavedPresetSerializer(save_preset(saved, **changes)).data)

    @extend_schema(summary="Delete a saved preset", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        self.find(SavedPreset, id, Role.REVIEWER).delete()
        return Response(status=204)
