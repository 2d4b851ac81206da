"""A project's progress and contents, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, OuterRef, Q

from annotations.films.editing import films_of
from annotations.labels.wall import boxes_of
from annotations.models import CurrentBox, FilmState, Project
from annotations.models.films import SIZE_STEPS, size_bins
from annotations.storage.counting import count_of
from pipeline.films.scale import AT_THE_DETECTOR


def dashboard_of(project: Project, hidden: Sequence[int] = ()) -> dict[str, Any]:
    """The figures for labels leave out the `hidden` films."""
    films = films_of(project).order_by()
    states_of: dict[int | None, Counter[str]] = defaultdict(Counter)
    for assignee, state, count in films.values_list("assignee", "state").annotate(n=Count("*")):
        states_of[assignee][state] = count
    edits = project.edits.filter(binned=False)
    edited = dict(edits.values_list("author").annotate(n=Count("*")))
    people = [
        {
            "user_id": member.user_id,
            "username": member.user.username,
            "assigned": _by_state(states_of[member.user_id]),
            "films_edited": edited.get(member.user_id, 0),
        }
        for member in project.memberships.select_related("user")
    ]
    unscaled = boxes_of(project).filter(size_mm=None).exclude(film__in=hidden)
    at_detector = films.filter(scale_source__in=AT_THE_DETECTOR, label_count__gt=0)
    unit = "px" if unscaled.exists() else "mm"
    return {
        "states": _by_state(sum(states_of.values(), Counter())),
        "unassigned": _by_state(states_of[None]),
        "people": people,
        "size_unit": unit,
        "sizes_at_detector": unit == "mm" and at_detector.exclude(pk__in=hidden).exists(),
        "size_steps": SIZE_STEPS[unit],
        "classes": _classes(project, unit, hidden),
    }


def _by_state(counts: Counter[str]) -> dict[str, int]:
    return {state: counts[state] for state in FilmState.values}


def _classes(project: Project, unit: str, hidden: Sequence[int]) -> list[dict[str, Any]]:
    boxes = CurrentBox.objects.filter(defect_class=OuterRef("pk"))
    kinds = [
        Q(first_of_class=True, binned=False),
        Q(uncertain=True, binned=False),
        *size_bins(unit),
    ]
    counts: list[Any] = [count_of(boxes.filter(kind)) for kind in kinds]
    if hidden:
        # Subtracted, as excluding them would keep the counts from being made in the indexes alone.
        unseen = [count_of(boxes.filter(kind, film__in=hidden)) for kind in kinds]
        counts = [whole - part for whole, part in zip(counts, unseen, strict=True)]
    rows = project.classes.values_list("pk", *counts)
    return [
        {"class_id": class_id, "labels": sum(sizes), "films": films}
        | {"uncertain": uncertain, "sizes": sizes}
        for class_id, films, uncertain, *sizes in rows
    ]
