"""Groups of films that must stay in one split: a weld, and whatever repeats its pictures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Lower
from scipy.cluster.hierarchy import DisjointSet

from annotations.guessing import Clues, guess_groups
from annotations.locks import lock_project
from annotations.models import Film, Lookalike, Project
from pipeline.films.likeness import same_pictures
from pipeline.formats.sources import fold

GUESS_MARK = "…"


def find_lookalikes(project: Project) -> None:
    """Compares the films that are new since last time with all the others."""
    if not project.films.filter(compared=False).exists():
        return
    rows = list(project.films.order_by("-compared", "pk").values_list("pk", "summary", "compared"))
    first_new = sum(compared for *_, compared in rows)
    pairs = list(same_pictures([bytes(summary) for _, summary, _ in rows], first_new))
    with transaction.atomic():
        lock_project(project)
        links = (Lookalike(film_id=rows[one][0], other_id=rows[other][0]) for one, other in pairs)
        Lookalike.objects.bulk_create(links, batch_size=500, ignore_conflicts=True)
        # By id, because another import may since have committed a film with a lower one.
        compared = [Film(pk=pk, compared=True) for pk, *_ in rows[first_new:]]
        Film.objects.bulk_update(compared, ["compared"], batch_size=500)


@transaction.atomic
def regroup(project: Project) -> None:
    """Brings every film's group up to date. Binned films count: models may have seen them."""
    lock_project(project)
    fields = ("name", "weld", "group", "file_sha256", "component_id", "width", "height", "summary")
    films = list(project.films.only(*fields, "project"))
    sets = DisjointSet(film.pk for film in films)
    for ids in _together(project, films):
        for other in ids[1:]:
            sets.merge(ids[0], other)
    members = defaultdict(list)
    for film in films:
        members[sets[film.pk]].append(film)
    taken: set[str] = set()
    changed = []
    # Those with weld ids first, so that theirs are the names that stay plain.
    for group in sorted(members.values(), key=lambda own: not any(film.weld for film in own)):
        name = _name_of(group)
        name = f"{name} (film {group[0].pk})" if fold(name) in taken else name
        taken.add(fold(name))
        name += GUESS_MARK * (len(group) > 1 and not any(film.weld for film in group))
        changed += [Film(pk=film.pk, group=name) for film in group if film.group != name]
    Film.objects.bulk_update(changed, ["group"], batch_size=500)


def _together(project: Project, films: Sequence[Film]) -> Iterable[Sequence[int]]:
    by_weld = defaultdict(list)
    for film in films:
        by_weld[fold(film.weld), "" if film.weld else film.file_sha256].append(film.pk)
    yield from by_weld.values()
    links = Lookalike.objects.filter(film__project=project, dismissed=False)
    yield from links.values_list("film", "other")
    unlisted = [
        Clues(film.pk, film.name, film.component_id, (film.width, film.height), bytes(film.summary))
        for film in films
        if not film.weld
    ]
    for group in guess_groups(unlisted):
        yield [film.id for film in group]


def _name_of(films: Sequence[Film]) -> str:
    if welds := {fold(film.weld): film.weld for film in films if film.weld}:
        return " + ".join(sorted(welds.values()))[:200]
    if len(films) == 1:
        return films[0].name[:200]
    shared = commonprefix([film.name for film in films])  # noqa: RUF071 - names, not paths
    return (shared if shared.rstrip("0123456789-_ .") else films[0].name)[:180]


def groups_of(project: Project, *, only_guessed: bool = False) -> QuerySet[Film, Any]:
    """Guessed ones first, then the largest. Guessed means that no one weld id joins its films."""
    groups = (
        project.films.filter(binned_at=None)
        .values("group")
        .annotate(
            films=Count("id"),
            unlisted=Count("id", filter=Q(weld="")),
            welds=Count(Lower("weld"), distinct=True),
            split=Min("split"),
        )
        .annotate(guessed=Q(films__gt=1) & (Q(unlisted__gt=0) | Q(welds__gt=1)))
        .order_by("-guessed", "-films", "group")
    )
    return groups.filter(guessed=True) if only_guessed else groups


@transaction.atomic
def separate(project: Project, films: Sequence[Film], weld: str) -> None:
    """Says that these films are no repeats of any others, and gives them a weld id.

    With none given, each becomes a weld of its own.
    """
    lock_project(project)
    ids = [film.pk for film in films]
    Lookalike.objects.filter(Q(film__in=ids) | Q(other__in=ids)).update(dismissed=True)
    for film in films:
        film.weld = weld or f"{film.name[:180]} #{film.pk}"
    Film.objects.bulk_update(films, ["weld"])
    regroup(project)
