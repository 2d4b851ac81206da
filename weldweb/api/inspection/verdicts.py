from typing import Any

from django.http import FileResponse
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Role
from annotations.review.readings import blind_films
from annotations.storage.files import open_checked
from pipeline.errors import InputError
from weldweb.api.endpoint import Endpoint, IdField, ModelSerializer, Serializer
from weldweb.api.jobs.progress import JobSerializer
from weldweb.inspection import batches
from weldweb.inspection.models import Report, Verdict
from weldweb.inspection.welds import verdicts_in_full


class WeldVerdictSerializer(ModelSerializer):
    weld = serializers.CharField(source="weld_name", help_text="Its name when it was signed.")
    number = serializers.CharField(help_text="Its report's. Empty for those of release 0.1.0.")
    signer = serializers.CharField(source="signer.username")
    version = serializers.CharField(help_text="The weld's, once it was signed.")
    inspection = serializers.IntegerField(
        allow_null=True, help_text="Leads to the weld as it is now, unless that has no film."
    )
    is_superseded = serializers.BooleanField(help_text="The weld has a later verdict.")
    is_changed = serializers.SerializerMethodField(
        help_text="It is the weld's latest, but the weld has changed since it was signed."
    )

    class Meta:
        model = Verdict
        fields = [
            *("id", "weld", "weld_id", "number", "decision", "remarks", "reader", "certificate"),
            *("signer", "signed_at", "version", "pdf_sha256", "inspection", "is_superseded"),
            "is_changed",
        ]

    def get_is_changed(self, verdict: Any) -> bool:
        return bool(verdict.weld.is_changed and not verdict.is_superseded)


class WeldVerdictDetailSerializer(WeldVerdictSerializer):
    record = serializers.DictField(help_text="All that the PDF says.")

    class Meta(WeldVerdictSerializer.Meta):
        fields = [*WeldVerdictSerializer.Meta.fields, "record"]


class BatchReportSerializer(ModelSerializer):
    author = serializers.CharField(source="author.username")
    welds = serializers.SerializerMethodField(help_text="Their names.")
    job = JobSerializer(allow_null=True)
    pdf_sha256 = serializers.CharField(help_text="Empty until its job has made the PDF.")
    is_outdated = serializers.BooleanField(
        help_text="One of its welds has since changed, or been signed again."
    )

    class Meta:
        model = Report
        fields = [
            *("id", "number", "author", "issued_at", "welds", "job", "pdf_sha256", "is_outdated")
        ]

    def get_welds(self, report: Report) -> list[str]:
        return list(report.verdicts.order_by("weld_id").values_list("weld_name", flat=True))


class NewBatchReportSerializer(Serializer):
    welds = serializers.ListField(child=IdField(), min_length=1, max_length=batches.MAX_WELDS)


class VerdictEndpoint(Endpoint):
    def sighted_verdict(self, id: int) -> Verdict:
        verdict = self.find(verdicts_in_full(), id)
        self.refuse_second_reader(film__verdicts=verdict)
        return verdict


class Verdicts(Endpoint):
    @extend_schema(
        summary="List signed verdicts, newest first", responses=WeldVerdictSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        rows = verdicts_in_full().filter(project=self.project(id))
        return self.page(rows.exclude(films__in=blind_films(self.user.pk)), WeldVerdictSerializer)


class VerdictDetail(VerdictEndpoint):
    @extend_schema(summary="Read a signed verdict", responses=WeldVerdictDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(WeldVerdictDetailSerializer(self.sighted_verdict(id)).data)


class VerdictReport(VerdictEndpoint):
    @extend_schema(summary="Download a verdict's PDF", responses={(200, "application/pdf"): bytes})
    def get(self, request: Request, id: int) -> FileResponse:
        verdict = self.sighted_verdict(id)
        name = f"weld-{slugify(verdict.weld_name, allow_unicode=True)}-verdict-{verdict.pk}.pdf"
        subject = f"The signed report on weld {verdict.weld_name}"
        stream = open_checked(verdict.pdf_name, verdict.pdf_sha256, subject)
        return FileResponse(stream, as_attachment=True, filename=name)


class BatchReports(Endpoint):
    @extend_schema(
        summary="List reports on batches, newest first", responses=BatchReportSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        rows = batches.reports_in_full().filter(project=self.project(id))
        return self.page(rows, BatchReportSerializer)

    @extend_schema(
        summary="Issue one report on several signed welds",
        description="Each must be as it was signed. Wait for the job, then download the PDF.",
        request=NewBatchReportSerializer,
        responses={201: BatchReportSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        project, body = self.project(id, Role.REVIEWER), self.body(NewBatchReportSerializer)
        report = batches.issue_report(project, body["welds"], self.user)
        shown = BatchReportSerializer(batches.reports_in_full().get(pk=report.pk))
        return Response(shown.data, status=201)


class BatchReportFile(Endpoint):
    @extend_schema(summary="Download a batch's PDF", responses={(200, "application/pdf"): bytes})
    def get(self, request: Request, id: int) -> FileResponse:
        report = self.find(Report, id)
        self.refuse_second_reader(film__verdicts__reports=report)
        if not report.pdf_sha256:
            raise InputError(f"Report {report.number} is not made yet. Wait for its job.")
        stream = open_checked(report.pdf_name, report.pdf_sha256, f"Report {report.number}")
        name = f"report-{slugify(report.number, allow_unicode=True)}.pdf"
        return FileResponse(stream, as_attachment=True, filename=name)
