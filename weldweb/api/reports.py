from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotations.readings import blind_films
from weldweb.api.endpoint import Endpoint
from weldweb.experiments.models import Study
from weldweb.experiments.report import report_csv, report_html


def _download(content: bytes, media_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers=headers)


class ReportPage(Endpoint):
    @extend_schema(summary="A study's report, as one page", responses={(200, "text/html"): bytes})
    def get(self, request: Request, id: int) -> HttpResponse:
        page = report_html(self.find(Study, id), set(blind_films(self.user.pk)))
        return _download(page, "text/html", f"study-{id}.html")


class ReportTable(Endpoint):
    @extend_schema(summary="A study's figures, as CSV", responses={(200, "text/csv"): bytes})
    def get(self, request: Request, id: int) -> HttpResponse:
        return _download(report_csv(self.find(Study, id)), "text/csv", f"study-{id}.csv")
