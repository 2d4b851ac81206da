from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.storage.files import open_stored
from weldweb.api.endpoint import Endpoint, ModelSerializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.transfers.exports import start_export
from weldweb.transfers.models import Export


class ExportSerializer(ModelSerializer):
    pictures = serializers.CharField(
        max_length=100, default="decoded", help_text="`decoded`, `originals` or a recipe's name."
    )
    snapshot = serializers.IntegerField(source="snapshot_id", allow_null=True, default=None)
    job = JobSerializer(read_only=True)

    class Meta:
        model = Export
        fields = ["id", "format", "pictures", "snapshot", "job"]


class Exports(Endpoint):
    @extend_schema(
        summary="Export the read films", request=ExportSerializer, responses={201: ExportSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id), self.body(ExportSerializer)
        self.refuse_second_reader(project=project)
        if (snapshot_id := body.pop("snapshot_id")) is not None:
            body["snapshot"] = get_object_or_404(project.snapshots, pk=snapshot_id)
        export = start_export(project, **body)
        return Response(ExportSerializer(export).data, status=201)


class ExportDetail(Endpoint):
    @extend_schema(summary="Read an export", responses=ExportSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(ExportSerializer(self.find(Export, id)).data)


class ExportDownload(Endpoint):
    @extend_schema(summary="Download an export", responses={(200, "application/zip"): bytes})
    def get(self, request: Request, id: int) -> FileResponse:
        export = self.find(Export, id)
        self.refuse_second_reader(project=export.project_id)
        if not export.stored_as:
            raise NotFound("The export is not ready yet, or is more than two days old.")
        try:
            stream = open_stored(export.stored_as)
        except FileNotFoundError:
            raise NotFound("The export's file is missing. Export again.") from None
        name = f"{slugify(export.project.name, allow_unicode=True)}-{export.format}.zip"
        return FileResponse(stream, as_attachment=True, filename=name)
