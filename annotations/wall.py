"""All of a project's current boxes, for finding mistakes and mending them together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import connection, transaction
from django.db.models import F, QuerySet

from annotations.gallery import films_by_id
from annotations.labels import revision_of, save_labels
from annotations.models import CurrentBox, Project
from annotations.readings import blind_films
from pipeline.errors import InputError

ORDERS = {
    "film": ["film__name", "film_id", "x", "pk"],
    "smallest": ["size_px", "film_id", "pk"],
    "largest": ["-size_px", "-film_id", "-pk"],
}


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
def change_boxes(
    project: Project,
    picked: Iterable[Mapping[str, Any]],
    author_id: int,
    *,
    delete: bool = False,
    **changes: Any,
) -> None:
    """Gives each film one new revision. If any box has gone, nothing is changed."""
    ids_on = defaultdict(set)
    for box in picked:
        ids_on[box["film"]].add(box["id"])
    for film in films_by_id(project, ids_on, lock=True):
        current, ids = revision_of(film, film.revision), ids_on[film.pk]
        if not ids <= {box["id"] for box in current.boxes}:
            raise InputError(f"A box on {film.name} has been deleted meanwhile. Look again.")
        kept = [box for box in current.boxes if not (delete and box["id"] in ids)]
        save_labels(
            film,
            base_revision=current.number,
            boxes=[box | changes if box["id"] in ids else box for box in kept],
            is_read=current.is_read,
            author_id=author_id,
        )
