"""The welds under inspection, and how far each has come."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet, Subquery

from annotations.films.pictures import picture_key
from annotations.models import Film, Project
from annotations.splits.blinding import is_blind_test_film, mark_assisted
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.text import fold
from weldweb.assistance.models import Promotion, Search
from weldweb.assistance.offers import Offer, OfferState, offer
from weldweb.assistance.promotions import promoted
from weldweb.assistance.proposals import Proposal, proposals_of
from weldweb.assistance.searching import request_search, searched_picture
from weldweb.inspection.models import Inspection, Verdict
from weldweb.jobs.models import ACTIVE_STATES


def inspecting_model(project: Project) -> Promotion:
    if promotion := promoted(project):
        return promotion
    raise InputError(
        "Inspection needs a model. Promote a run, or choose a model on the Model page."
    )


@transaction.atomic
def inspect_films(films: Sequence[Film], promotion: Promotion) -> None:
    """A film that is handed in again is searched by the model that is in use now."""
    lock_project(promotion.project)
    aided = [film for film in films if not is_blind_test_film(film)]
    job = request_search(aided, promotion) if aided else None
    for film in aided:
        mark_assisted(film)
    for film in films:
        details = {"project_id": film.project_id, "promotion": promotion, "job": job}
        Inspection.objects.update_or_create(film=film, defaults=details)


def offer_for_inspection(inspection: Inspection) -> Offer:
    """Unlike proposals for labelling, indications stay when the film is marked as read."""
    film, promotion = inspection.film, inspection.promotion
    if is_blind_test_film(film):
        return Offer(OfferState.BLIND)
    mark_assisted(film)
    return offer(film, promotion, promotion.threshold, promotion.threshold)


@dataclass(frozen=True)
class InspectedFilm:
    inspection: Inspection

    @property
    def film(self) -> Film:
        return self.inspection.film

    @property
    def is_blind(self) -> bool:
        return is_blind_test_film(self.film)

    @cached_property
    def search(self) -> Search | None:
        if self.is_blind or not self.film.assisted:
            return None
        promotion = self.inspection.promotion
        wanted = promotion.pk, searched_picture(self.film, promotion)
        searches = self.film.searches.all()
        return next((s for s in searches if (s.promotion_id, s.picture) == wanted), None)

    @cached_property
    def indications(self) -> list[Proposal]:
        """Those that need a decision."""
        threshold = self.inspection.promotion.threshold
        shown = proposals_of(self.film, self.search, threshold) if self.search else []
        return [each for each in shown if not each.is_speck]

    @property
    def open_count(self) -> int:
        return sum(each.is_open for each in self.indications)

    @property
    def obstacle(self) -> str | None:
        """What keeps a verdict from being signed."""
        if self.search is None and not self.is_blind:
            return f"The model has not searched {self.film.name} yet."
        if self.open_count:
            return f"{self.film.name} has indications that are neither confirmed nor dismissed."
        return None if self.film.is_read else f"{self.film.name} is not marked as read."


@dataclass(frozen=True)
class Weld:
    """The films with one weld id, or a film that has none. Inferred groups have no say here."""

    films: list[InspectedFilm]

    @property
    def id(self) -> int:
        return self.films[0].inspection.pk

    @property
    def project_id(self) -> int:
        return self.films[0].film.project_id

    @property
    def name(self) -> str:
        return self.films[0].film.weld or self.films[0].film.name

    @property
    def film_ids(self) -> list[int]:
        return [each.film.pk for each in self.films]

    @property
    def is_searched(self) -> bool:
        return all(each.search for each in self.films)

    @property
    def is_searching(self) -> bool:
        jobs = [each.inspection.job for each in self.films if not each.search]
        return any(job and job.state in ACTIVE_STATES for job in jobs)

    @property
    def indication_count(self) -> int:
        return sum(each.search.indication_count for each in self.films if each.search)

    @property
    def read_count(self) -> int:
        return sum(each.film.is_read for each in self.films)

    @property
    def top_score(self) -> float:
        return max((each.search.top_score for each in self.films if each.search), default=0)

    @property
    def obstacle(self) -> str | None:
        return next(filter(None, (each.obstacle for each in self.films)), None)

    @cached_property
    def version(self) -> str:
        """Changes with the films, their labels, pictures and scales, and the model."""
        states = [
            (film.pk, film.revision, picture_key(film), film.mm_per_px, search and search.pk)
            for film, search in ((each.film, each.search) for each in self.films)
        ]
        return hashlib.sha256(f"{fold(self.name)} {states}".encode()).hexdigest()

    @property
    def verdicts(self) -> QuerySet[Verdict]:
        return verdicts_in_full().filter(films__in=self.film_ids).distinct()


def verdicts_in_full() -> QuerySet[Verdict]:
    inspections = Inspection.objects.filter(film__verdicts=OuterRef("pk"))
    later = Verdict.objects.filter(films__verdicts=OuterRef("pk"), pk__gt=OuterRef("pk"))
    return (
        Verdict.objects.select_related("signer")
        .defer("record")
        .annotate(inspection=Subquery(inspections.values("pk")[:1]), is_superseded=Exists(later))
    )


def _welds(inspections: QuerySet[Inspection]) -> list[Weld]:
    rows = (
        inspections.filter(film__binned_at=None)
        .select_related("film__project", "promotion__run__study", "promotion__library_model", "job")
        .defer(
            "film__summary",
            "job__arguments",
            "promotion__run__epochs",
            "promotion__run__study__contrast",
        )
        .prefetch_related(Prefetch("film__searches", Search.objects.defer("rows")))
    )
    films: dict[str | int, list[InspectedFilm]] = defaultdict(list)
    for row in rows:
        films[fold(row.film.weld) or row.pk].append(InspectedFilm(row))
    return [Weld(own) for own in films.values()]


def weld_of(inspection: Inspection) -> Weld:
    welds = dict(inspection.project.inspections.values_list("pk", "film__weld"))
    own = fold(welds[inspection.pk])
    ids = [id for id, weld in welds.items() if fold(weld) == own] if own else [inspection.pk]
    for weld in _welds(Inspection.objects.filter(pk__in=ids)):
        return weld
    raise InputError("This weld's films are in the bin.")


def waiting_welds(project: Project) -> list[Weld]:
    """Most suspicious first. Ahead of them go those that the model can say nothing about."""
    signed = set(project.verdicts.values_list("version", flat=True))
    waiting = [weld for weld in _welds(project.inspections.all()) if weld.version not in signed]
    return sorted(waiting, key=lambda w: (w.is_searched, -w.top_score, -w.indication_count))
