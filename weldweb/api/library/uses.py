"""What a project does with the library: shares its runs, maps classes, and scores models."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Project, Role, Snapshot
from weldweb.api.endpoint import Endpoint, IdField, Serializer, one_line_field
from weldweb.api.experiments.runs import RunSerializer
from weldweb.api.library.models import LibraryEndpoint, LibraryModelSerializer
from weldweb.assistance.promotions import frozen_threshold
from weldweb.experiments.library_scoring import start_scoring
from weldweb.experiments.models import Run
from weldweb.experiments.runs import runs_in_full
from weldweb.experiments.sharing import share_run
from weldweb.library.catalogue import find_model, listed_models
from weldweb.library.classes import class_mapping, save_mapping
from weldweb.library.models import MAX_NAME_LENGTH, LibraryModel


class SharingSerializer(Serializer):
    name = one_line_field(MAX_NAME_LENGTH, help_text="Every account sees it.")


class MappingChangeSerializer(Serializer):
    echoed = ("model", "class_names")
    class_ids = serializers.ListField(
        child=IdField(allow_null=True),
        max_length=1000,
        help_text="For each of the model's classes, the project's, or null to leave it out.",
    )


class MappingSerializer(MappingChangeSerializer):
    model = serializers.CharField()
    class_names = serializers.ListField(child=serializers.CharField(), help_text="The model's.")


class ModelScoringSerializer(Serializer):
    model = one_line_field(MAX_NAME_LENGTH, help_text="Its name in the library.")


class RunSharing(LibraryEndpoint):
    @extend_schema(
        summary="Share a run through the library",
        description="To stop sharing it, remove the model.",
        request=SharingSerializer,
        responses={201: LibraryModelSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        run, body = self.find(Run, id, Role.OWNER), self.body(SharingSerializer)
        threshold = frozen_threshold(run) if run.weights and run.promotions.exists() else None
        return self.answer(share_run(run, body["name"], threshold, self.user.pk), 201)


class ModelClasses(Endpoint):
    @extend_schema(
        summary="What a library model's classes are in a project",
        description="They go by name until someone changes them.",
        responses=MappingSerializer,
    )
    def get(self, request: Request, id: int, model: int) -> Response:
        return _mapping(self.project(id), get_object_or_404(listed_models(), pk=model))

    @extend_schema(
        summary="Map a library model's classes onto a project's",
        description="Rows that are scored already keep the mapping that they had.",
        request=MappingChangeSerializer,
        responses=MappingSerializer,
    )
    def put(self, request: Request, id: int, model: int) -> Response:
        project, body = self.project(id, Role.REVIEWER), self.body(MappingChangeSerializer)
        listed = get_object_or_404(listed_models(), pk=model)
        save_mapping(listed, project, body["class_ids"])
        return _mapping(project, listed)


def _mapping(project: Project, model: LibraryModel) -> Response:
    ids = class_mapping(model, project)
    return Response({"model": model.name, "class_names": model.class_names, "class_ids": ids})


class SnapshotModels(Endpoint):
    @extend_schema(
        summary="Score a library model on a snapshot",
        description="Asked again with the same mapping of classes, it gives the same run.",
        request=ModelScoringSerializer,
        responses={201: RunSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        snapshot, body = self.find(Snapshot, id, Role.REVIEWER), self.body(ModelScoringSerializer)
        run = start_scoring(find_model(body["model"]), snapshot, self.user.pk)
        return Response(RunSerializer(runs_in_full().get(pk=run.pk)).data, status=201)
