"""Keeps models' proposals off the films that models are tested on.

A reader who sees proposals keeps their outlines and shares their misses, so labels made that way
would flatter any similar model.
"""

from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotations.films.editing import update_film
from annotations.models import Film, Project, Split
from annotations.storage.transaction_locks import lock_project
from pipeline.splitting import SHARES, TEST


def is_blind_test_film(film: Film) -> bool:
    """A test film that has had help is past saving, and snapshots leave it out."""
    return film.split == Split.TEST and not film.assisted and film.project.blind_test_films


def blind_welds(project: Project) -> QuerySet[Film, Any]:
    films = (
        project.films.filter(split=Split.TEST) if project.blind_test_films else Film.objects.none()
    )
    return films.values("group")


@transaction.atomic
def may_assist(film: Film) -> bool:
    """Whether a labeller may have proposals. If test welds are short, this one becomes one."""
    project = film.project
    if not project.blind_test_films:
        return True
    lock_project(project)
    film.refresh_from_db()
    weld = project.films.filter(group=film.group)
    if weld.filter(split=Split.TEST).exists():
        return False
    if film.not_for_training:
        return True  # Held back, it would test nothing.
    if weld.filter(Q(assisted=True) | ~Q(split="")).exists() or not _lacks_test_welds(film):
        return True
    update_film(film, split=Split.TEST, held_back=True)
    return False


def _lacks_test_welds(film: Film) -> bool:
    """Among the welds that people have begun on, and this one."""
    usable = film.project.films.filter(binned_at=None, not_for_training=False)
    others = usable.exclude(group=film.group)
    begun = (
        others.values("group")
        .annotate(
            helped=Count("id", filter=Q(assisted=True)),
            read=Count("id", filter=Q(is_read=True)),
            placed=Count("id", filter=~Q(split="")),
            tested=Count("id", filter=Q(split=Split.TEST)),
        )
        .filter(Q(helped__gt=0) | Q(read__gt=0) | Q(placed__gt=0))
        .order_by()
    )
    is_testable = Q(tested__gt=0) | Q(helped=0, placed=0)
    welds = begun.aggregate(begun=Count("*"), testable=Count("group", filter=is_testable))
    return bool(welds["testable"] < round(SHARES[TEST] * (welds["begun"] + 1)))


def mark_assisted(film: Film) -> None:
    """Call it before a person sees what a model made of the film, even if that is nothing."""
    if not film.assisted:
        update_film(film, assisted=True)
