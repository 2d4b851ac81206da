"""Saving and reading labels. A save never overwrites: it merges or reports a clash."""

from collections.abc import Sequence
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet

from annotations.models import DefectClass, Film, LabelRevision, Project, StoredBox
from pipeline.boxes import Box, Label
from pipeline.errors import InputError

MAX_BOXES_PER_FILM = 10_000

Value = TypeVar("Value")


class LabelClashError(InputError):
    """Two people changed the same boxes in different ways."""

    def __init__(self, current: LabelRevision, box_ids: list[str]) -> None:
        super().__init__("Someone else changed the same boxes meanwhile. Nothing was overwritten.")
        self.current = current
        self.box_ids = box_ids


def box_of(stored: StoredBox) -> Box:
    return Box(stored["x"], stored["y"], stored["width"], stored["height"])


def stored_box(box_id: str, class_id: int, box: Box) -> StoredBox:
    return StoredBox(
        id=box_id, class_id=class_id, x=box.x, y=box.y, width=box.width, height=box.height
    )


def labels_of(revision: LabelRevision, class_ids: Sequence[int]) -> list[Label]:
    return [Label(box_of(box), class_ids.index(box["class_id"])) for box in revision.boxes]


def ids_outside_region(film: Film, boxes: Sequence[StoredBox]) -> list[str]:
    region = film.weld_region
    return [box["id"] for box in boxes if not region.holds(box_of(box))] if region else []


def revision_of(film: Film, number: int) -> LabelRevision:
    """Revision 0 is the empty start, which is not stored."""
    if number == 0:
        return LabelRevision(film=film, number=0, created_at=film.created_at)
    return film.revisions.select_related("author").get(number=number)


def read_revisions(project: Project) -> QuerySet[LabelRevision]:
    """The newest revision of every film that is marked as read."""
    return (
        LabelRevision.objects.filter(film__project=project, film__binned_at=None)
        .filter(number=F("film__revision"), is_read=True)
        .select_related("film")
        .order_by("film__name", "film_id")
    )


@transaction.atomic
def save_labels(
    film: Film,
    *,
    base_revision: int,
    boxes: Sequence[StoredBox],
    is_read: bool,
    author_id: int | None,
    source: LabelRevision.Source = LabelRevision.Source.EDITOR,
) -> LabelRevision:
    """Applies the changes made since `base_revision` to the newest revision."""
    boxes = _checked(film, boxes)
    newest = Film.objects.select_for_update().values_list("revision", flat=True).get(pk=film.pk)
    if base_revision > newest:
        raise InputError(f"The film has no revision {base_revision}.")
    current = revision_of(film, newest)
    if base_revision < newest:
        base = revision_of(film, base_revision)
        boxes = _merge_boxes(base, boxes, current)
        is_read = _merge(base.is_read, is_read, current.is_read)
    if (boxes, is_read) == (current.boxes, current.is_read):
        return current

    film.revision, film.is_read, film.label_count = newest + 1, is_read, len(boxes)
    film.outside_count = len(ids_outside_region(film, boxes))
    film.save(update_fields=["revision", "is_read", "label_count", "outside_count"])
    DefectClass.objects.filter(pk__in={box["class_id"] for box in boxes}, used=False).update(
        used=True
    )
    return film.revisions.create(
        number=film.revision, boxes=boxes, is_read=is_read, author_id=author_id, source=source
    )


def _checked(film: Film, boxes: Sequence[StoredBox]) -> list[StoredBox]:
    if len(boxes) > MAX_BOXES_PER_FILM:
        raise InputError(f"A film can have at most {MAX_BOXES_PER_FILM:,} boxes.")
    if len({box["id"] for box in boxes}) < len(boxes):
        raise InputError("Two boxes have the same id.")
    classes = DefectClass.objects.filter(project_id=film.project_id)
    class_ids = set(classes.values_list("pk", flat=True))
    checked = []
    for box in boxes:
        if box["class_id"] not in class_ids:
            raise InputError(f"Box {box['id']} has a class that this project lacks.")
        inside = box_of(box).clipped(Box(0, 0, film.width, film.height))
        if inside is None:
            raise InputError(f"Box {box['id']} has no area inside the film.")
        checked.append(stored_box(box["id"], box["class_id"], inside))
    return checked


def _merge(base: Value, mine: Value, theirs: Value) -> Value:
    return theirs if mine == base else mine


def _merge_boxes(
    base: LabelRevision, boxes: Sequence[StoredBox], current: LabelRevision
) -> list[StoredBox]:
    before, mine, theirs = (
        {box["id"]: box for box in version} for version in (base.boxes, boxes, current.boxes)
    )
    versions = {id: (before.get(id), mine.get(id), theirs.get(id)) for id in theirs | mine}
    clashes = [id for id, (old, my, their) in versions.items() if old != my != their != old]
    if clashes:
        raise LabelClashError(current, clashes)
    return [box for version in versions.values() if (box := _merge(*version))]
