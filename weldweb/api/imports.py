from django.db.models import Case, When
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.importing import FAULTS, Outcome, PolarityChoice
from annotations.models import Role
from annotations.models.films import FilmPolarity
from weldweb.api.endpoint import Endpoint, Shape
from weldweb.api.films import FilmSerializer, PolarityChangeSerializer
from weldweb.api.jobs import JobSerializer
from weldweb.transfers import imports
from weldweb.transfers.models import Import, Stage
from weldweb.transfers.polarity import start_flip
from weldweb.transfers.uploads import add_upload


class ImportCountsSerializer(Shape):
    stored = serializers.IntegerField()
    duplicate = serializers.IntegerField()
    refused = serializers.IntegerField()
    skipped = serializers.IntegerField()
    labelled = serializers.IntegerField()
    adjusted = serializers.IntegerField()
    clashes = serializers.IntegerField(source="clash")
    problems = serializers.IntegerField(source="problem")


class NewImportSerializer(Shape):
    polarity = serializers.ChoiceField(PolarityChoice.choices, default=PolarityChoice.AUTO)
    inspect = serializers.BooleanField(
        default=False, help_text="Hand its films in for inspection by the promoted model."
    )


class FoundClassSerializer(Shape):
    name = serializers.CharField()
    boxes = serializers.IntegerField()


class FoundSerializer(Shape):
    formats = serializers.ListField(child=serializers.CharField())
    classes = FoundClassSerializer(many=True)
    outlines = serializers.IntegerField(help_text="Polygons and rotated boxes made into boxes.")
    films_with_details = serializers.IntegerField()


class PolarityCountSerializer(Shape):
    polarity = serializers.ChoiceField(FilmPolarity.choices)
    settled_by = serializers.CharField()
    films = serializers.IntegerField()


class ImportStartSerializer(Shape):
    review = serializers.BooleanField(
        default=False, help_text="Stop at a preview if there is more than pictures."
    )
    class_map = serializers.DictField(
        child=serializers.CharField(allow_null=True, max_length=100),
        required=False,
        help_text="For an imported class, the project's class (added if new), or null to drop it.",
    )
    replace = serializers.BooleanField(required=False, help_text="Replace labels that clash.")


class ImportSerializer(Shape):
    id = serializers.IntegerField()
    polarity = serializers.ChoiceField(PolarityChoice.choices)
    job = JobSerializer(allow_null=True)
    stage = serializers.ChoiceField(Stage.choices, help_text="In `review`, nothing is stored yet.")
    found = FoundSerializer(allow_null=True)
    class_map = serializers.DictField(child=serializers.CharField(allow_null=True))
    replace = serializers.BooleanField()
    inspect = serializers.BooleanField(source="is_for_inspection")
    counts = serializers.SerializerMethodField()
    polarities = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    @extend_schema_field(ImportCountsSerializer)
    def get_counts(self, batch: Import) -> object:
        return ImportCountsSerializer(imports.outcome_counts(batch)).data

    @extend_schema_field(PolarityCountSerializer(many=True))
    def get_polarities(self, batch: Import) -> object:
        return imports.polarity_counts(batch)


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
    settled_by = serializers.CharField(source="film__polarity_source", required=False)


class Imports(Endpoint):
    @extend_schema(summary="List imports", responses=ImportSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.page(self.project(id).imports.select_related("job"), ImportSerializer)

    @extend_schema(
        summary="Begin an import", request=NewImportSerializer, responses={201: ImportSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.LABELLER), self.body(NewImportSerializer)
        batch = imports.create_import(project, author_id=self.user.pk, **body)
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
        add_upload(batch, body.get("path") or body["file"].name, body["file"])
        return Response(status=204)


class ImportStart(Endpoint):
    @extend_schema(
        summary="Import the uploaded files, or carry on after a review or an interruption",
        request=ImportStartSerializer,
        responses=ImportSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        batch = self.find(Import, id, Role.LABELLER)
        imports.start_import(batch, **self.body(ImportStartSerializer))
        return Response(ImportSerializer(batch).data)


class ImportUndo(Endpoint):
    @extend_schema(
        summary="Give films back the labels they had before",
        request=None,
        responses=ImportSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        batch = self.find(Import, id, Role.LABELLER)
        imports.start_undo(batch, self.user.pk)
        return Response(ImportSerializer(batch).data)


class ImportPolarity(Endpoint):
    @extend_schema(
        summary="Set the polarity of all the films that it stored",
        request=PolarityChangeSerializer,
        responses=JobSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        batch, body = self.find(Import, id, Role.LABELLER), self.body(PolarityChangeSerializer)
        job = start_flip(batch, body["polarity"], body.get("labels"), self.user.pk)
        return Response(JobSerializer(job).data)


class ImportItems(Endpoint):
    @extend_schema(
        summary="What became of each file",
        parameters=[ImportItemQuery],
        responses=ImportItemSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        items = self.find(Import, id).items.filter(**self.query(ImportItemQuery))
        faults_first = Case(
            When(outcome__in=FAULTS, then=0), When(outcome="skipped", then=2), default=1
        )
        rows = items.select_related("film").order_by(faults_first, "id")
        return self.page(rows, ImportItemSerializer)
