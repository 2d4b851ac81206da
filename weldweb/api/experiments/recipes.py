from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from pipeline.preprocess import Recipe
from weldweb.api.endpoint import Endpoint, FiniteFloatField, Serializer
from weldweb.experiments import recipes


def odd(value: int) -> None:
    if value % 2 == 0:
        raise serializers.ValidationError("It must be odd.")


class ParametersSerializer(Serializer):
    method = serializers.ChoiceField(list(recipes.DESCRIPTIONS))
    clahe_clip = FiniteFloatField(min_value=0.1, max_value=40)
    clahe_grid = serializers.IntegerField(min_value=1, max_value=64)
    denoise_h = FiniteFloatField(min_value=0.5, max_value=40)
    denoise_patch_px = serializers.IntegerField(min_value=3, max_value=15, validators=[odd])
    denoise_search_px = serializers.IntegerField(min_value=5, max_value=41, validators=[odd])
    threshold = FiniteFloatField(min_value=0, max_value=255)
    background_px = serializers.IntegerField(
        min_value=32, max_value=512, default=Recipe.background_px
    )


class StageSerializer(Serializer):
    title = serializers.CharField()
    picture = serializers.CharField(help_text="Ask for it as you would for a recipe's.")
    channel = serializers.IntegerField(help_text="1, 2 or 3.")


class RecipeSerializer(Serializer):
    name = serializers.CharField()
    description = serializers.CharField(read_only=True)
    channels = serializers.ListField(child=serializers.CharField(), read_only=True)
    stages = StageSerializer(many=True, read_only=True)
    parameters = ParametersSerializer()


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
