from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotations.models import Snapshot
from annotations.review.readings import blind_films
from weldweb.api.experiments.runs import ScoredOnQuery, ScoresEndpoint
from weldweb.experiments.models import Study
from weldweb.experiments.report import report_csv, report_html


class ReportEndpoint(ScoresEndpoint):
    def download(self, content: bytes, study: Study, snapshot: Snapshot, kind: str) -> HttpResponse:
        rescored = "" if snapshot.pk == study.snapshot_id else f"-on-snapshot-{snapshot.number}"
        disposition = content_disposition_header(True, f"study-{study.pk}{rescored}.{kind}")
        return HttpResponse(
            content,
            content_type=f"text/{kind}; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )


class ReportPage(ReportEndpoint):
    @extend_schema(
        summary="A study's report, as one page",
        parameters=[ScoredOnQuery],
        responses={(200, "text/html"): bytes},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        snapshot = self.scored_on(study := self.find(Study, id))
        page = report_html(study, snapshot, set(blind_films(self.user.pk)))
        return self.download(page, study, snapshot, "html")


class ReportTable(ReportEndpoint):
    @extend_schema(
        summary="A study's figures, as CSV",
        parameters=[ScoredOnQuery],
        responses={(200, "text/csv"): bytes},
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        snapshot = self.scored_on(study := self.find(Study, id))
        return self.download(report_csv(study, snapshot), study, snapshot, "csv")
