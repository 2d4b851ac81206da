"""All of a project's current boxes, for finding mistakes and mending them together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple, cast

from django.db import connection, transaction
from django.db.models import F, QuerySet

from annotations.films.gallery import films_by_id
from annotations.labels.history import StaleViewError
from annotations.labels.saving import revision_of, save_labels
from annotations.models import CurrentBox, Film, Project, StoredBox
from annotations.review.readings import blind_films
from pipeline.errors import InputError

ORDERS = {
    "film": ["film__name", "film_id", "x", "pk"],
    "smallest": ["size_px", "film_id", "pk"],
    "largest": ["-size_px", "-film_id", "-pk"],
}


class BoxChange(NamedTuple):
    """Either side holds some of a box's fields, or is None for a box that is deleted."""

    film_id: int
    box_id: str
    was: Mapping[str, Any] | None
    becomes: Mapping[str, Any] | None


def boxes_of(project: Project) -> QuerySet[CurrentBox]:
    return CurrentBox.objects.filter(defect_class__in=project.classes.values("pk"), binned=False)


def find_boxes(
    project: Project, user_id: int, order: str = "film", size_unit: str = "px", **filters: Any
) -> tuple[QuerySet[CurrentBox], QuerySet[CurrentBox]]:
    """The boxes in order, and the same boxes in the form that is quickest to count.

    A box's `size` is its longer side. In mm, it has none on a film with no scale.
    """

    def narrowed(boxes: QuerySet[CurrentBox]) -> QuerySet[CurrentBox]:
        boxes = boxes.alias(size=F(f"size_{size_unit}")).filter(**filters)
        return boxes.exclude(film__in=blind_films(user_id))

    ordered = counted = narrowed(boxes_of(project))
    if order == "film":
        by_film = CurrentBox.objects.filter(film__project=project, film__binned_at=None)
        if connection.vendor == "sqlite" and "defect_class_id" in filters:
            # With no statistics, it would sort the whole class. The sum hides the class's indexes.
            by_film = by_film.alias(kind=F("defect_class_id") + 0)
            by_film = by_film.filter(kind=filters.pop("defect_class_id"))
        ordered = narrowed(by_film)
    return ordered.order_by(*ORDERS[order]), counted


@transaction.atomic
def change_boxes(project: Project, changes: Iterable[BoxChange], author_id: int) -> None:
    """Gives each film one new revision. If any box has gone or clashes, nothing is changed."""
    changes_on = defaultdict(list)
    for change in changes:
        changes_on[change.film_id].append(change)
    for film in films_by_id(project, changes_on, lock=True):
        current = revision_of(film, film.revision)
        boxes = {box["id"]: box for box in current.boxes}
        for change in changes_on[film.pk]:
            _check(film, change, boxes.get(change.box_id))
        for change in changes_on[film.pk]:
            if change.becomes is None:
                boxes.pop(change.box_id, None)
            else:
                box = boxes.get(change.box_id) or _as_last_saved(film, change.box_id)
                boxes[change.box_id] = cast(StoredBox, {**box, **change.becomes})
        save_labels(
            film,
            base_revision=current.number,
            boxes=list(boxes.values()),
            is_read=current.is_read,
            author_id=author_id,
        )


def _check(film: Film, change: BoxChange, box: StoredBox | None) -> None:
    if box is None:
        if change.was is not None:
            raise InputError(f"A box on {film.name} has been deleted meanwhile. Look again.")
    elif change.was is None or not change.was.items() <= box.items():
        raise StaleViewError(
            f"Someone else has changed a box on {film.name} meanwhile. Nothing was overwritten."
        )


def _as_last_saved(film: Film, box_id: str) -> StoredBox:
    versions = film.revisions.order_by("-number").values_list("boxes", flat=True)
    boxes: Iterator[StoredBox] = chain.from_iterable(versions.iterator(chunk_size=10))
    box = next((box for box in boxes if box["id"] == box_id), None)
    if box is None:
        raise InputError(f"{film.name} has never had a box with the id {box_id!r}.")
    return box
