from typing import Any, get_args

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from pipeline.preprocess import Recipe, RecipeError
from pipeline.preprocess.parameters import Kind, Parameter
from pipeline.preprocess.recipes import FIRST_PARAMETERS, recorded_parameters
from weldweb.api.endpoint import Endpoint, Serializer
from weldweb.api.unknown_fields import refuse_unknown
from weldweb.experiments import recipes

VALUE = {"oneOf": [{"type": "number"}, {"type": "boolean"}, {"type": "string"}]}


def _schema_of(parameter: Parameter) -> dict[str, Any]:
    slider = parameter.slider
    limits = {"minimum": slider.minimum, "maximum": slider.maximum} if slider else {}
    return {"type": parameter.kind, **limits}


@extend_schema_field(
    {
        "type": "object",
        "description": "A method and values for its `controls`. One that is left out takes its "
        "default. Those that are named here are the built-in methods'.",
        "properties": {
            "method": {"type": "string", "examples": ["typical"]},
            "version": {"type": "string", "description": "A plug-in's package and version."},
            **{name: _schema_of(each) for name, each in FIRST_PARAMETERS.items()},
        },
        "required": ["method"],
        "additionalProperties": VALUE,
    },
    component_name="Parameters",
)
class ParametersField(serializers.Field[Any, Any, Any, Any]):
    def to_representation(self, value: Recipe) -> dict[str, Any]:
        return value.record

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, dict) and "method" not in data:
            refuse_unknown(data, ["method", *FIRST_PARAMETERS])
        if not isinstance(data, dict) or not isinstance(data.get("method"), str):
            raise serializers.ValidationError("It must be an object that names a `method`.")
        try:
            recipe = Recipe(data["method"])
        except RecipeError as error:
            raise serializers.ValidationError({"method": [str(error)]}) from error
        if recipe.version and data.get("version", recipe.version) != recipe.version:
            advice = f"The recipe has changed to {recipe.version}. Load it again."
            raise serializers.ValidationError({"version": [advice]})
        record = recipe.record
        refuse_unknown(data, record)
        for name, parameter in recorded_parameters(recipe.checked_method()).items():
            try:
                record[name] = parameter.checked(data.get(name, parameter.default))
            except ValueError as error:
                raise serializers.ValidationError({name: [f"It {error}."]}) from error
        return record


@extend_schema_field(VALUE)
class ValueField(serializers.ReadOnlyField):
    pass


class SliderSerializer(Serializer):
    minimum = serializers.FloatField()
    maximum = serializers.FloatField()
    step = serializers.FloatField()
    odd = serializers.BooleanField(help_text="Whether only odd values are taken.")
    usual_maximum = serializers.FloatField(allow_null=True, help_text="Where the slider ends.")


class ControlSerializer(Serializer):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    kind = serializers.ChoiceField(get_args(Kind))
    default = ValueField()
    slider = SliderSerializer(allow_null=True, help_text="For a number.")
    choices = serializers.ListField(child=ValueField(), help_text="For the other kinds.")


class StageSerializer(Serializer):
    title = serializers.CharField()
    picture = serializers.CharField(help_text="Ask for it as you would for a recipe's.")
    channel = serializers.IntegerField(help_text="1, 2 or 3.")


class RecipeSerializer(Serializer):
    name = serializers.CharField()
    description = serializers.CharField(read_only=True)
    channels = serializers.ListField(
        child=serializers.CharField(), source="method.traits.channels", read_only=True
    )
    shown_channel = serializers.IntegerField(
        source="method.traits.shown_channel",
        allow_null=True,
        read_only=True,
        help_text="The channel to show first, from 1. Null for all three in colour.",
    )
    stages = StageSerializer(many=True, read_only=True)
    parameters = ParametersField()
    controls = ControlSerializer(
        source="method.parameters",
        many=True,
        read_only=True,
        help_text="The parameters that its method uses.",
    )


class UnavailableRecipeSerializer(Serializer):
    name = serializers.CharField()
    problem = serializers.CharField()


class Recipes(Endpoint):
    pagination_class = None

    @extend_schema(summary="List recipes", responses=RecipeSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return Response(RecipeSerializer(recipes.recipes_of(self.project(id)), many=True).data)

    @extend_schema(
        summary="Save a recipe", request=RecipeSerializer, responses={201: RecipeSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.LABELLER), self.body(RecipeSerializer)
        saved = recipes.save_recipe(project, body["name"], Recipe(**body["parameters"]))
        return Response(RecipeSerializer(saved).data, status=201)


class UnavailableRecipes(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="List recipes that can't be used",
        description="Plug-ins that are broken or missing, and the saved recipes that need them.",
        responses=UnavailableRecipeSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        problems = recipes.unavailable_recipes(self.project(id))
        return Response([{"name": name, "problem": each} for name, each in problems.items()])
