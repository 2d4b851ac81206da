"""Signing. Only a person does it: nothing here derives a decision from a model or a label."""

import hashlib
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotations.films.pictures import check_original
from annotations.labels.history import StaleViewError
from annotations.labels.saving import defects_in, ignored_in, lock_film, revision_of
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from weldweb import __version__
from weldweb.accounts.models import User
from weldweb.assistance.model_in_use import model_of
from weldweb.assistance.models import Promotion
from weldweb.assistance.origins import origins_of
from weldweb.inspection.models import Verdict
from weldweb.inspection.report import report_pdf
from weldweb.inspection.welds import InspectedFilm, Weld, weld_of


def sign(
    weld: Weld, signer: User, *, version: str, decision: str, reader: str, remarks: str
) -> Verdict:
    """`version` is that of the weld as the signer saw it."""
    _check(weld, version)
    _check_files(weld)
    inspection = weld.films[0].inspection
    verdict = Verdict(
        project=inspection.project,
        weld=weld.name,
        decision=decision,
        remarks=remarks,
        reader=reader,
        signer=signer,
        signed_at=timezone.now(),
        version=version,
        record=_record(weld),
    )
    # Made now and kept, so that no later change to a film or to weldweb alters what was signed.
    pdf = report_pdf(verdict, [each.film for each in weld.films], weld.verdicts.first())
    verdict.pdf_sha256 = hashlib.sha256(pdf).hexdigest()
    with transaction.atomic():
        lock_project(inspection.project)
        for each in weld.films:
            lock_film(each.film)
        _check(weld_of(inspection), version)
        default_storage.save(verdict.pdf_name, ContentFile(pdf))
        verdict.save()
        verdict.films.set(weld.film_ids)
    return verdict


def _check(weld: Weld, version: str) -> None:
    if weld.version != version:
        raise StaleViewError
    if obstacle := weld.obstacle:
        raise InputError(obstacle)


def _check_files(weld: Weld) -> None:
    """The report gives their hashes, so they must still match them."""
    for each in weld.films:
        check_original(each.film)
    for promotion in _promotions_of(weld):
        model_of(promotion).check()


def _promotions_of(weld: Weld) -> list[Promotion]:
    return list(dict.fromkeys(each.inspection.promotion for each in weld.films if each.search))


def _record(weld: Weld) -> dict[str, Any]:
    return {
        "weldweb": __version__,
        "films": [_film_record(each) for each in weld.films],
        "models": [_model_record(promotion) for promotion in _promotions_of(weld)],
    }


def _film_record(inspected: InspectedFilm) -> dict[str, Any]:
    film = inspected.film
    classes = {each.pk: each for each in film.project.classes.all()}
    origins = {origin.id: origin for origin in origins_of(film)}
    boxes = revision_of(film, film.revision).boxes
    along_weld = sorted(
        defects_in(boxes), key=lambda b: b["y" if film.height > film.width else "x"]
    )
    details = ("name", "file_sha256", "width", "height", "mm_per_px", "scale_source", "revision")
    return {name: getattr(film, name) for name in (*details, "simulated")} | {
        "run": inspected.inspection.promotion.run_id if inspected.search else None,
        "proposer": inspected.search.proposer if inspected.search else None,
        "indicated": len(inspected.indications),
        # Dismissed by the reader. Records that are signed already fix the name.
        "rejected": sum(each.label_id is None for each in inspected.indications),
        "ignored": ignored_in(boxes),
        "indications": [
            {
                **box,
                "type": classes[box["class_id"] or 0].name,
                "iso_number": classes[box["class_id"] or 0].iso_number,
                "origin": origins[box["id"]].kind,
                "proposer": origins[box["id"]].proposer,
                "score": origins[box["id"]].score,
                "adjusted": origins[box["id"]].adjusted,
            }
            for box in along_weld
        ],
    }


def _model_record(promotion: Promotion) -> dict[str, Any]:
    frozen = (
        *("weights_sha256", "threshold", "speck_mm", "validation", "test", "caveats"),
        *("detection_rate", "false_calls_per_metre", "false_calls_per_film"),
    )
    return {
        **{name: getattr(promotion, name) for name in frozen},
        **model_of(promotion).identity,
        "snapshot": promotion.snapshot.number if promotion.snapshot else None,
    }
