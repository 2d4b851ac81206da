from collections.abc import Mapping
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from pipeline.detect.onnx.adding import Stated
from pipeline.preprocess import installed_recipes, recipe_named
from weldweb.api.endpoint import (
    Endpoint,
    FiniteFloatField,
    IdField,
    ModelSerializer,
    Serializer,
    one_line_field,
)
from weldweb.api.experiments.recipes import RecipeSerializer
from weldweb.experiments.recipes import NamedRecipe, find_recipe
from weldweb.library.adding import add_onnx
from weldweb.library.catalogue import listed_models, remove_model
from weldweb.library.models import MAX_NAME_LENGTH, LibraryModel, Source


class SharedRunSerializer(Serializer):
    project = serializers.IntegerField()
    project_name = serializers.CharField()
    run = serializers.IntegerField()


class LibraryModelSerializer(ModelSerializer):
    class_names = serializers.ListField(child=serializers.CharField())
    recipe = serializers.DictField(help_text="Its method and parameters.")
    mm_per_px = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="Of the finest and the coarsest films that it learnt from.",
    )
    has_weights = serializers.BooleanField(
        source="weights_sha256", help_text="Whether training can start from it."
    )
    shared_run = serializers.SerializerMethodField(help_text="Only for that project's members.")
    added_by = serializers.SerializerMethodField(help_text="Who uploaded the file.")
    can_remove = serializers.SerializerMethodField()

    class Meta:
        model = LibraryModel
        fields = (
            *("id", "name", "sha256", "size_bytes", "source", "shared_run", "added_by", "added_at"),
            *("class_names", "recipe", "scale", "tile_px", "mm_per_px", "bead_crop", "has_weights"),
            *("polarity", "pictures_known", "trained_on", "chosen_on", "can_remove"),
        )
        extra_kwargs = {
            "scale": {"help_text": "Null if each film is taken whole."},
            "polarity": {"help_text": "In which it sees films.", "required": True},
            "pictures_known": {"help_text": "Whether it remembers all the pictures it has seen."},
            "trained_on": {"help_text": "How many remembered pictures are of its training welds."},
            "chosen_on": {"help_text": "Likewise of its validation welds."},
        }

    @extend_schema_field(SharedRunSerializer(allow_null=True))
    def get_shared_run(self, model: LibraryModel) -> dict[str, Any] | None:
        if not model.project or model.project_id not in self.context["roles"]:
            return None
        run = model.runs.filter(study__project=model.project).values_list("pk", flat=True).last()
        return {"project": model.project_id, "project_name": model.project.name, "run": run}

    def get_added_by(self, model: LibraryModel) -> str | None:
        return model.author.username if model.author and model.source == Source.FILE else None

    def get_can_remove(self, model: LibraryModel) -> bool:
        return model.source != Source.STARTER and _is_in_charge(model, self.context)


def _is_in_charge(model: LibraryModel, user: Mapping[str, Any]) -> bool:
    if model.source == Source.RUN:
        return bool(user["is_admin"] or user["roles"].get(model.project_id) == Role.OWNER)
    return bool(user["is_admin"] or model.author_id == user["user_id"])


class ModelUploadSerializer(Serializer):
    name = one_line_field(MAX_NAME_LENGTH)
    file = serializers.FileField(help_text="weldweb's ONNX file, or an Ultralytics export.")
    recipe = one_line_field(
        100, required=False, help_text="That it trained on. With none, it sees files as they are."
    )
    project = IdField(required=False, help_text="The one that has saved that recipe, if any.")
    scale = FiniteFloatField(
        required=False, help_text="Films are resized by this and tiled. By default they go whole."
    )
    tile_px = serializers.IntegerField(required=False)
    mm_per_px = FiniteFloatField(required=False, help_text="Of the films that it trained on.")
    bead_crop = serializers.BooleanField(default=False, help_text="It sees only weld regions.")
    inverted = serializers.BooleanField(
        default=False, help_text="It trained on pictures in which dense metal is dark."
    )


class LibraryEndpoint(Endpoint):
    @property
    def context(self) -> dict[str, Any]:
        roles = dict(self.user.memberships.values_list("project", "role"))
        return super().context | {"roles": roles, "is_admin": self.user.is_admin}

    def answer(self, model: LibraryModel, status: int = 200) -> Response:
        return Response(LibraryModelSerializer(model, context=self.context).data, status=status)


class Models(LibraryEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List the library's models", responses=LibraryModelSerializer(many=True))
    def get(self, request: Request) -> Response:
        models = listed_models().select_related("project", "author")
        return self.page(models, LibraryModelSerializer)

    @extend_schema(
        summary="Add an ONNX model to the library",
        description="Every account can then use it. weldweb's own files need only a name.",
        request=ModelUploadSerializer,
        responses={201: LibraryModelSerializer},
    )
    def post(self, request: Request) -> Response:
        body = self.body(ModelUploadSerializer)
        name, file = body.pop("name"), body.pop("file")
        project = self.project(body.pop("project")) if "project" in body else None
        if recipe := body.get("recipe"):
            own = find_recipe(project, recipe).parameters if project else recipe_named(recipe)[1]
            body["recipe"] = own
        return self.answer(add_onnx(file, name, Stated(**body), self.user.pk), 201)


class InstalledRecipes(Endpoint):
    pagination_class = None

    @extend_schema(
        summary="List the recipes that every project has", responses=RecipeSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        recipes = [NamedRecipe(*each) for each in installed_recipes().items()]
        return Response(RecipeSerializer(recipes, many=True).data)


class ModelDetail(LibraryEndpoint):
    @extend_schema(summary="Read a model of the library", responses=LibraryModelSerializer)
    def get(self, request: Request, id: int) -> Response:
        return self.answer(get_object_or_404(listed_models(), pk=id))

    @extend_schema(
        summary="Remove a model from the library, or stop sharing a run",
        description="Rows, proposals and studies that use it already go on working.",
        responses={204: None},
    )
    def delete(self, request: Request, id: int) -> Response:
        model = get_object_or_404(listed_models(), pk=id)
        if model.source != Source.STARTER and not _is_in_charge(model, self.context):
            who = "an owner of its project" if model.project_id else "whoever added it"
            raise PermissionDenied(f"Only {who} or an administrator can remove this model.")
        remove_model(model)
        return Response(status=204)
