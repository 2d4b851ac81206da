from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.importing import Outcome, PolarityChoice
from annotations.models import Role
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.films import FilmSerializer
from weldweb.api.jobs import JobSerializer
from weldweb.transfers import imports
from weldweb.transfers.models import Import


class ImportCountsSerializer(Shape):
    stored = serializers.IntegerField()
    duplicate = serializers.IntegerField()
    refused = serializers.IntegerField()
    skipped = serializers.IntegerField()
    labelled = serializers.IntegerField()
    problems = serializers.IntegerField(source="problem")


class NewImportSerializer(Shape):
    polarity = serializers.ChoiceField(PolarityChoice.choices, default=PolarityChoice.AUTO)


class ImportSerializer(Shape):
    id = serializers.IntegerField()
    polarity = serializers.ChoiceField(PolarityChoice.choices)
    job = JobSerializer(allow_null=True)
    counts = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    @extend_schema_field(ImportCountsSerializer)
    def get_counts(self, batch: Import) -> object:
        return ImportCountsSerializer(imports.outcome_counts(batch)).data


class UploadSerializer(Shape):
    file = serializers.FileField(allow_empty_file=True)
    path = serializers.CharField(
        max_length=1000, required=False, help_text="Its place in the folder, if not just its name."
    )


class ImportItemSerializer(Shape):
    id = serializers.IntegerField()
    path = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    outcome = serializers.ChoiceField(Outcome.choices)
    message = serializers.CharField()
    film = FilmSerializer(allow_null=True)


class ImportItemQuery(Shape):
    outcome = serializers.ChoiceField(Outcome.choices, required=False)


class Imports(Endpoint):
    @extend_schema(summary="List imports", responses=ImportSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(self.project(id).imports.select_related("job"), ImportSerializer)

    @extend_schema(
        summary="Begin an import", request=NewImportSerializer, responses={201: ImportSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.LABELLER), self.body(NewImportSerializer)
        batch = imports.create_import(project, body["polarity"], self.user.pk)
        return Response(ImportSerializer(batch).data, status=201)


class ImportDetail(Endpoint):
    @extend_schema(summary="Read an import", responses=ImportSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(ImportSerializer(self.find(Import, id)).data)


class ImportFiles(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="Upload one file", request=UploadSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        batch, body = self.find(Import, id, Role.LABELLER), self.body(UploadSerializer)
        imports.add_upload(batch, body.get("path") or body["file"].name, body["file"])
        return Response(status=204)


class ImportStart(Endpoint):
    @extend_schema(summary="Import the uploaded files", request=None, responses=ImportSerializer)
    def post(self, request: Request, id: int) -> Response:
        batch = self.find(Import, id, Role.LABELLER)
        imports.start_import(batch)
        return Response(ImportSerializer(batch).data)


class ImportItems(Endpoint):
    @extend_schema(
        summary="What became of each file",
        parameters=[ImportItemQuery],
        responses=ImportItemSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        items = self.find(Import, id).items.filter(**self.query(ImportItemQuery))
        return self.page(items.select_related("film"), ImportItemSerializer)
