"""All of a project's current boxes, for finding mistakes and mending them together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.expressions import CombinedExpression
from django.db.models.functions import Greatest

from annotations.gallery import films_by_id
from annotations.labels import lock_film, revision_of, save_labels
from annotations.locks import lock_project
from annotations.models import CurrentBox, Project
from annotations.readings import blind_films
from pipeline.errors import InputError

LONGER_SIDE = Greatest("width", "height")
ORDERS: dict[str, list[Any]] = {
    "film": ["film__name", "film_id", "x"],
    "smallest": [LONGER_SIDE.asc()],
    "largest": [LONGER_SIDE.desc()],
}


def defect_size(unit: str) -> CombinedExpression:
    """A box's longer side. In mm, it is null on a film with no scale."""
    return LONGER_SIDE * (F("film__mm_per_px") if unit == "mm" else 1.0)


def find_boxes(
    project: Project, user_id: int, order: str = "film", size_unit: str = "px", **filters: Any
) -> QuerySet[CurrentBox]:
    boxes = CurrentBox.objects.alias(size=defect_size(size_unit))
    boxes = boxes.filter(film__project=project, film__binned_at=None, **filters)
    return boxes.exclude(film__in=blind_films(user_id)).order_by(*ORDERS[order], "pk")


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
    lock_project(project)
    ids_on = defaultdict(set)
    for box in picked:
        ids_on[box["film"]].add(box["id"])
    for film in sorted(films_by_id(project, ids_on), key=lambda film: film.pk):
        lock_film(film)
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
