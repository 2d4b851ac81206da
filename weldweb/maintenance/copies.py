"""What a film copies from its newest revision: its counts and its current boxes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery

from annotations.labels.saving import (
    BOX_COLUMNS,
    current_box_rows,
    defects_in,
    ids_outside_region,
    lock_film,
    revision_of,
    update_current_boxes,
)
from annotations.models import CurrentBox, Film, LabelRevision
from weldweb.maintenance.backup import Progress

FILMS_AT_ONCE = 200


def _counts(film: Film, newest: LabelRevision) -> dict[str, Any]:
    return {
        "revision": newest.number,
        "is_read": newest.is_read,
        "label_count": len(defects_in(newest.boxes)),
        "outside_count": len(ids_outside_region(film, newest.boxes)),
    }


def _comparable(rows: list[tuple[Any, ...]]) -> tuple[list[Any], list[int]]:
    """Any one box of each class may be marked as the first."""
    marked_classes = [class_id for _, class_id, *_, is_first in rows if is_first]
    return sorted(row[:-1] for row in rows), sorted(marked_classes)


def films_out_of_step(progress: Progress) -> Iterator[tuple[Film, int]]:
    """Each with the number of its newest revision."""
    revisions = LabelRevision.objects.filter(film=OuterRef("pk")).order_by("-number")
    rows = Film.objects.annotate(newest_id=Subquery(revisions.values("pk")[:1])).defer("summary")
    done, total, last_id = 0, Film.objects.count(), 0
    while films := list(rows.filter(pk__gt=last_id).order_by("pk")[:FILMS_AT_ONCE]):
        progress(done / total, f"Checking the labels of film {done + 1:,} of {total:,}")
        done, last_id = done + len(films), films[-1].pk
        newest_by_id = LabelRevision.objects.in_bulk([film.newest_id for film in films])
        copied = defaultdict(list)
        for film_id, *box in CurrentBox.objects.filter(film__in=films).values_list(
            "film", *BOX_COLUMNS
        ):
            copied[film_id].append(tuple(box))
        for film in films:
            newest = newest_by_id.get(film.newest_id) or revision_of(film, 0)
            counts = _counts(film, newest)
            is_miscounted = counts != {name: getattr(film, name) for name in counts}
            wanted = current_box_rows(film, newest.boxes)
            if is_miscounted or _comparable(copied[film.pk]) != _comparable(wanted):
                yield film, newest.number


@transaction.atomic
def copy_again(film: Film) -> None:
    lock_film(film)
    newest = film.revisions.order_by("-number").first() or revision_of(film, 0)
    Film.objects.filter(pk=film.pk).update(**_counts(film, newest))
    film.boxes.all().delete()
    update_current_boxes(film, newest.boxes)
