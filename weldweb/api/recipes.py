from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from weldweb.api.endpoint import Endpoint, Shape
from weldweb.experiments.recipes import recipes_of


class RecipeSerializer(Shape):
    name = serializers.CharField()
    description = serializers.CharField()
    channels = serializers.ListField(child=serializers.CharField())
    parameters = serializers.DictField()


class Recipes(Endpoint):
    pagination_class = None

    @extend_schema(summary="List recipes", responses=RecipeSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return Response([asdict(recipe) for recipe in recipes_of(self.project(id))])
