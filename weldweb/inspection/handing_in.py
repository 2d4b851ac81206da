"""Handing films in for inspection, with or without a model to help."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotations.models import Film, Project
from annotations.splits.blinding import is_blind_test_film, mark_assisted
from annotations.storage.transaction_locks import lock_project
from pipeline.detect.indications import USUAL_THRESHOLD
from weldweb.assistance.model_in_use import model_of
from weldweb.assistance.models import Promotion
from weldweb.assistance.offers import Offer, OfferState, offer
from weldweb.assistance.promotions import plan_unmeasured, promoted
from weldweb.assistance.searching import request_search
from weldweb.inspection.filing import file_films
from weldweb.inspection.models import Inspection
from weldweb.inspection.standing import copy_states
from weldweb.library.catalogue import find_model

IN_USE: Any = object()
"""In place of a model's name, the project's model in use, if it has one."""


def helping_model(project: Project, name: str | None, author_id: int | None) -> Promotion | None:
    """A model of the library helps without becoming the project's model."""
    if name is None:
        return None
    in_use = promoted(project)
    if name is IN_USE:
        return in_use
    model = find_model(name)
    if in_use and in_use.library_model == model:
        return in_use
    plan = plan_unmeasured(project, model, USUAL_THRESHOLD)
    model_of(plan).check()
    model_of(plan).recipe.checked_method()
    # Films that are handed in again keep their searches, and their welds their verdicts.
    for earlier in project.promotions.filter(library_model=model, snapshot=None):
        frozen = ("class_ids", "threshold", "speck_mm", "indications_version")
        if all(getattr(earlier, field) == getattr(plan, field) for field in frozen):
            return earlier
    plan.author_id, plan.retired_at = author_id, timezone.now()
    plan.save()
    return plan


@transaction.atomic
def hand_in(
    project: Project, films: Sequence[Film], promotion: Promotion | None, *, unaided: bool = False
) -> None:
    """With no model, a film that has one keeps it, unless it is now to be read `unaided`."""
    lock_project(project)
    aided = [film for film in films if promotion and not is_blind_test_film(film)]
    job = request_search(aided, promotion) if aided else None
    for film in aided:
        mark_assisted(film)
    file_films(project.pk, [film.pk for film in films], handing_in=True)
    if promotion or unaided:
        weld_ids: set[int] = set()
        for film in films:
            own = Inspection.objects.filter(film=film)
            own.update(promotion=promotion, job=job)
            weld_ids.update(own.values_list("weld", flat=True))
        copy_states(weld_ids)


def offer_for_inspection(inspection: Inspection) -> Offer:
    """Unlike proposals for labelling, indications stay when the film is marked as read."""
    film, promotion = inspection.film, inspection.promotion
    if promotion is None:
        return Offer(OfferState.READY)
    if is_blind_test_film(film):
        return Offer(OfferState.BLIND)
    mark_assisted(film)
    return offer(film, promotion, promotion.threshold, promotion.threshold)
