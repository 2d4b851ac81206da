"""One report on several welds, made from their signed records."""

import hashlib
from collections.abc import Collection

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.films.pictures import check_original
from annotations.models import Film, Project
from pipeline.errors import InputError
from weldweb.accounts.models import User
from weldweb.inspection.models import Report, Verdict
from weldweb.inspection.records import STORED, ReportRecord
from weldweb.inspection.report.pdf import report_pdf
from weldweb.inspection.standing import Standing, lock_welds, standings
from weldweb.inspection.verdicts import next_report_number
from weldweb.inspection.welds import verdicts_in_full
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES
from weldweb.jobs.queueing import enqueue

MAX_WELDS = 200


@transaction.atomic
def issue_report(project: Project, weld_ids: Collection[int], author: User) -> Report:
    """The same verdicts give the same report, which is made again only if that failed."""
    lock_welds(project.pk)
    ids = list(project.welds.filter(pk__in=weld_ids).values_list("pk", flat=True))
    if len(ids) < len(set(weld_ids)):
        raise InputError("Some of those welds are not in this project.")
    verdicts = set(map(_standing_verdict, standings(ids)))
    earlier = project.reports.filter(verdicts=next(iter(verdicts)))
    report = next((r for r in earlier if set(r.verdicts.only("pk")) == verdicts), None)
    if report is None:
        report = project.reports.create(number=next_report_number(project.pk), author=author)
        report.verdicts.set(verdicts)
    if not (report.pdf_sha256 or (report.job and report.job.state in ACTIVE_STATES)):
        report.job = enqueue(print_report, project, report=report.pk)
        report.save(update_fields=["job"])
    return report


def _standing_verdict(standing: Standing) -> Verdict:
    name, verdict = standing.weld.name, standing.latest
    if verdict is None:
        raise InputError(f"Weld {name} has no verdict yet.")
    if standing.is_changed:
        raise InputError(f"Weld {name} has changed since its verdict. Sign it again first.")
    if not verdict.number:
        raise InputError(
            f"Weld {name} was signed before reports had a header and a number. "
            "Use its own PDF, or sign it again."
        )
    return verdict


def reports_in_full() -> QuerySet[Report]:
    lapsed = verdicts_in_full().filter(Q(is_superseded=True) | Q(weld__is_changed=True))
    return Report.objects.select_related("author", "job").annotate(
        is_outdated=Exists(lapsed.filter(reports=OuterRef("pk")))
    )


def record_of(report: Report) -> ReportRecord:
    records = report.verdicts.order_by("weld_id").values_list("record", flat=True)
    welds = list(map(STORED.validate_python, records))
    return ReportRecord(report.number, report.issued_at, report.author.username, welds)


@job_kind("report")
def print_report(context: JobContext) -> None:
    report = Report.objects.get(pk=context.job.arguments["report"])
    if report.pdf_sha256:
        return
    context.progress(0, "Checking the films")
    for film in context.stoppable(Film.objects.filter(verdicts__reports=report)):
        check_original(film)
    pdf = report_pdf(record_of(report), context.steady_progress)
    report.pdf_sha256 = hashlib.sha256(pdf).hexdigest()
    with context.writing_results():
        default_storage.save(report.pdf_name, ContentFile(pdf))
        report.save(update_fields=["pdf_sha256"])
