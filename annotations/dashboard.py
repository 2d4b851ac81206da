"""A project's progress and contents, in a fixed number of queries."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

from django.db.models import Count, Q

from annotations.films import films_of
from annotations.models import CurrentBox, FilmState, LabelRevision, Project
from annotations.wall import defect_size

SIZE_STEPS: dict[str, list[float]] = {
    "px": [0, 8, 16, 32, 64, 128, 256, 512],
    "mm": [0, 0.5, 1, 2, 4, 8, 16, 32],
}


def dashboard_of(project: Project) -> dict[str, Any]:
    films = films_of(project).order_by()
    states_of: dict[int | None, Counter[str]] = defaultdict(Counter)
    for assignee, state, count in films.values_list("assignee", "state").annotate(Count("id")):
        states_of[assignee][state] = count
    edits = LabelRevision.objects.filter(film__in=films, source=LabelRevision.Source.EDITOR)
    edited = dict(edits.values_list("author").annotate(Count("film", distinct=True)))
    people = [
        {
            "user_id": member.user_id,
            "username": member.user.username,
            "assigned": _by_state(states_of[member.user_id]),
            "films_edited": edited.get(member.user_id, 0),
        }
        for member in project.memberships.select_related("user")
    ]
    unit = "px" if films.filter(mm_per_px=None, label_count__gt=0).exists() else "mm"
    return {
        "states": _by_state(sum(states_of.values(), Counter())),
        "unassigned": _by_state(states_of[None]),
        "people": people,
        "size_unit": unit,
        "size_steps": SIZE_STEPS[unit],
        "classes": _classes(project, unit),
    }


def _by_state(counts: Counter[str]) -> dict[str, int]:
    return {state: counts[state] for state in FilmState.values}


def _classes(project: Project, unit: str) -> list[dict[str, Any]]:
    steps = SIZE_STEPS[unit]
    bins = [Q(size__gte=low, size__lt=high) for low, high in pairwise(steps)]
    bins.append(Q(size__gte=steps[-1]))
    rows = (
        CurrentBox.objects.filter(film__project=project, film__binned_at=None)
        .alias(size=defect_size(unit))
        .values_list("defect_class")
        .annotate(
            films=Count("film", distinct=True),
            doubted=Count("id", filter=Q(uncertain=True)),
            **{f"bin{index}": Count("id", filter=own) for index, own in enumerate(bins)},
        )
    )
    counts = {class_id: rest for class_id, *rest in rows}
    classes = []
    for class_id in project.classes.values_list("pk", flat=True):
        films, uncertain, *sizes = counts.get(class_id, [0] * (2 + len(bins)))
        classes.append(
            {"class_id": class_id, "labels": sum(sizes), "films": films}
            | {"uncertain": uncertain, "sizes": sizes}
        )
    return classes
