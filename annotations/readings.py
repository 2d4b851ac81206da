"""Blind second readings: asking for them, making them and finishing them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotations.films import films_of
from annotations.history import StaleViewError
from annotations.labels import checked_boxes
from annotations.locks import lock_project
from annotations.merging import merge
from annotations.models import (
    LabelRevision,
    Project,
    ReadingRevision,
    ReviewEvent,
    Role,
    SecondReading,
    StoredBox,
)
from pipeline.errors import InputError

Stage = SecondReading.Stage


def blind_films(user_id: int) -> QuerySet[SecondReading, Any]:
    """The ids of the films whose labels this person must not see yet."""
    readings = SecondReading.objects.filter(reader=user_id, stage=Stage.OPEN)
    return readings.values_list("film", flat=True)


@transaction.atomic
def request_readings(project: Project, share: float, reader_ids: Sequence[int]) -> int:
    """Draws films until `share` of the read ones have a second reading, and counts the new."""
    lock_project(project)
    labellers = project.memberships.exclude(role=Role.VIEWER).filter(user__in=reader_ids)
    if labellers.count() < len(set(reader_ids)):
        raise InputError("Second readers must be members who may label.")
    read = films_of(project).filter(is_read=True)
    wanted = math.ceil(share * read.count() - 1e-9) - read.exclude(reading=None).count()
    if wanted <= 0:
        raise InputError("That share of the read films has a second reading already.")
    have_seen = defaultdict(set)
    for model in (LabelRevision, ReviewEvent):
        rows = model.objects.filter(film__project=project, author__in=reader_ids)
        for film_id, author_id in rows.values_list("film", "author").order_by().distinct():
            have_seen[film_id].add(author_id)
    film_ids = list(read.filter(reading=None).values_list("pk", flat=True))
    random.shuffle(film_ids)
    loads: Counter[int] = Counter()
    drawn: list[SecondReading] = []
    for film_id in film_ids:
        if len(drawn) < wanted and (fresh := set(reader_ids) - have_seen[film_id]):
            reader_id = min(fresh, key=loads.__getitem__)
            drawn.append(SecondReading(project=project, film_id=film_id, reader_id=reader_id))
            loads[reader_id] += 1
    if not loads:
        raise InputError("Those readers have labelled or reviewed every film left. Choose others.")
    return len(SecondReading.objects.bulk_create(drawn))


def reading_revision(reading: SecondReading, number: int) -> ReadingRevision:
    if number == 0:
        return ReadingRevision(reading=reading, number=0, created_at=reading.created_at)
    revision = reading.revisions.filter(number=number).first()
    if revision is None:
        raise InputError(f"The reading has no revision {number}.")
    return revision


def lock_reading(reading: SecondReading) -> None:
    reading.refresh_from_db(from_queryset=SecondReading.objects.select_for_update())


@transaction.atomic
def save_reading(
    reading: SecondReading, *, base_revision: int, boxes: Sequence[StoredBox], is_read: bool
) -> ReadingRevision:
    boxes = checked_boxes(reading.film, boxes)
    lock_reading(reading)
    current = reading_revision(reading, reading.revision)
    if base_revision != current.number:
        boxes, is_read = merge(reading_revision(reading, base_revision), boxes, is_read, current)
    if (boxes, is_read) == (current.boxes, current.is_read):
        return current
    if reading.stage != Stage.OPEN:
        raise InputError("This second reading is finished, and so no longer blind.")
    reading.revision += 1
    reading.save(update_fields=["revision"])
    return reading.revisions.create(number=reading.revision, boxes=boxes, is_read=is_read)


@transaction.atomic
def finish_reading(reading: SecondReading, seen_revision: int) -> None:
    lock_reading(reading)
    if reading.revision != seen_revision:
        raise StaleViewError
    if reading.stage == Stage.OPEN:
        reading.stage, reading.first_revision = Stage.FINISHED, reading.film.revision
        reading.save(update_fields=["stage", "first_revision"])


@transaction.atomic
def withdraw_reading(reading: SecondReading) -> None:
    lock_reading(reading)
    if reading.revision or reading.stage != Stage.OPEN:
        raise InputError("The reader has begun, and their labels would be lost.")
    reading.delete()
