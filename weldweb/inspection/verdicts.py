"""Signing. Only a person does it: nothing here derives a decision from a model or a limit."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotations.films.pictures import check_original
from annotations.labels.history import StaleViewError
from annotations.models import Film
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.text import fold
from weldweb import __version__
from weldweb.accounts.models import User
from weldweb.assistance.model_in_use import model_of
from weldweb.inspection.filing import file_again
from weldweb.inspection.models import Decision, Verdict, settings_of
from weldweb.inspection.records import STORED, ReportRecord, Signature, WeldRecord
from weldweb.inspection.report.pdf import report_pdf
from weldweb.inspection.standing import copy_states, lock_welds
from weldweb.inspection.welds import InspectedWeld, inspected_weld

CHANGED = "The weld has changed since you looked, or has been signed. Check it and try again."


def sign(
    weld: InspectedWeld,
    signer: User,
    *,
    version: str,
    decision: str,
    reader: str,
    certificate: str = "",
    remarks: str = "",
    needs_marks: bool = True,
) -> Verdict:
    """`version` is that of the weld as the signer saw it."""
    _check(weld, version, decision, needs_marks)
    _check_files(weld)
    # Should the database have been edited by hand, the check below then finds what was missed.
    file_again(weld.weld)
    project = weld.weld.project
    verdict = Verdict(
        project=project,
        weld=weld.weld,
        weld_name=weld.weld.name,
        number=next_report_number(project.pk),
        decision=decision,
        remarks=remarks,
        reader=reader,
        certificate=certificate,
        signer=signer,
        signed_at=timezone.now(),
        # Another, so that whoever has not seen this verdict can't sign over it.
        version=weld.version_with(len(weld.standing.verdicts) + 1),
        fingerprints=weld.standing.fingerprints,
        criteria=_criteria_of(weld),
    )
    record = WeldRecord(
        **vars(weld.findings),
        signature=_signature(verdict),
        earlier=list(map(_signature, weld.verdicts)),
        weldweb=__version__,
    )
    verdict.record = STORED.dump_python(record, mode="json")
    # Made now and kept, so that no later change to a film or to weldweb alters what was signed.
    pdf = report_pdf(ReportRecord(verdict.number, verdict.signed_at, signer.username, [record]))
    verdict.pdf_sha256 = hashlib.sha256(pdf).hexdigest()
    with transaction.atomic():
        lock_project(project)
        list(Film.objects.filter(pk__in=weld.film_ids).select_for_update(no_key=True).only("pk"))
        lock_welds(project.pk)
        _check(inspected_weld(weld.weld.pk), version, decision, needs_marks)
        default_storage.save(verdict.pdf_name, ContentFile(pdf))
        verdict.save()
        verdict.films.set(weld.film_ids)
        copy_states([weld.weld.pk])
    return verdict


def _check(weld: InspectedWeld, version: str, decision: str, needs_marks: bool) -> None:
    if weld.version != version:
        raise StaleViewError(CHANGED)
    obstacles = weld.obstacles
    if decision == Decision.ACCEPTED:
        # Or a repair's film would pass the crack beside it, though nobody said that it replaces it.
        needs_marks = needs_marks or weld.has_films_since_rejection
        obstacles += weld.obstacles_to_accepting(needs_marks=needs_marks)
    if obstacles:
        raise InputError(obstacles[0])


def _check_files(weld: InspectedWeld) -> None:
    """The report gives their hashes, so they must still match them."""
    for each in weld.films:
        check_original(each.film)
    for promotion in weld.promotions:
        model_of(promotion).check()


def _criteria_of(weld: InspectedWeld) -> dict[str, str]:
    """The cells that its report gives, and the empty ones that would choose its limits."""
    cells = weld.weld.columns
    choosing = {fold(line["name"]) for each in weld.settings.limits for line in each["when"]}
    return {
        name: cells.get(name, "")
        for name in weld.settings.columns
        if name in cells or fold(name) in choosing
    }


def _signature(verdict: Verdict) -> Signature:
    return Signature(
        number=verdict.number,
        decision=Decision(verdict.decision),
        remarks=verdict.remarks,
        reader=verdict.reader,
        certificate=verdict.certificate,
        signer=verdict.signer.username,
        signed_at=verdict.signed_at,
    )


@transaction.atomic
def next_report_number(project_id: int) -> str:
    """Never given twice. A signing that fails after taking one leaves a gap."""
    lock_welds(project_id)
    settings = settings_of(project_id)
    settings.last_report_number += 1
    settings.save()
    return f"{settings.report_prefix}{settings.last_report_number:04}"


def last_signature(user_id: int) -> dict[str, str]:
    """The name and certificate that they last signed with, in any project."""
    last = Verdict.objects.filter(signer=user_id).values_list("reader", "certificate").first()
    return dict(zip(("reader", "certificate"), last or ("", ""), strict=True))
