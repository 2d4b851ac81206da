"""How two readings of a film agree, and settling where they don't."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from django.db import transaction

from annotations.labels import box_of, defects_in, revision_of, save_labels
from annotations.models import LabelRevision, Project, SecondReading, StoredBox
from annotations.readings import Stage, lock_reading, reading_revision
from pipeline.boxes import Detection, Label
from pipeline.errors import InputError
from pipeline.metrics.matching import UNMATCHED, match

# Two people box a 6 px pore quite differently, and still mean the same pore.
SAME_DEFECT_IOU = 0.3

Choice = Literal["first", "second", "neither"]


@dataclass(frozen=True)
class Pair:
    """One defect, as either reader or both boxed it."""

    first: StoredBox | None
    second: StoredBox | None

    @property
    def key(self) -> str:
        return f"first:{self.first['id']}" if self.first else f"second:{self.box['id']}"

    @property
    def box(self) -> StoredBox:
        box = self.first or self.second
        assert box
        return box

    @property
    def agrees(self) -> bool:
        return bool(
            self.first and self.second and self.first["class_id"] == self.second["class_id"]
        )


def pairs_of(reading: SecondReading) -> list[Pair]:
    """Boxes of one class pair up first, and then those left over, whatever their class."""
    if reading.first_revision is None:
        return []
    firsts = defects_in(revision_of(reading.film, reading.first_revision).boxes)
    seconds = defects_in(reading_revision(reading, reading.revision).boxes)
    pairs = []
    for by_class in (True, False):
        labels = [Label(box_of(box), by_class * (box["class_id"] or 0)) for box in firsts]
        found = [Detection(box_of(box), by_class * (box["class_id"] or 0), 1) for box in seconds]
        taken = match(labels, found, [SAME_DEFECT_IOU])[0].tolist()
        matched = list(zip(taken, seconds, strict=True))
        pairs += [Pair(firsts[index], box) for index, box in matched if index != UNMATCHED]
        seconds = [box for index, box in matched if index == UNMATCHED]
        firsts = [firsts[index] for index in sorted(set(range(len(firsts))) - set(taken))]
    pairs += [Pair(box, None) for box in firsts] + [Pair(None, box) for box in seconds]
    return sorted(pairs, key=lambda pair: pair.box["x"])


def agreement_by_class(project: Project) -> list[dict[str, Any]]:
    """Twice the boxes that both drew, over all that either drew."""
    counts: Counter[tuple[int | None, str]] = Counter()
    for reading in project.readings.exclude(stage=Stage.OPEN).select_related("film"):
        for pair in pairs_of(reading):
            if pair.agrees:
                counts[pair.box["class_id"], "both"] += 1
            else:
                sides = (("only_first", pair.first), ("only_second", pair.second))
                counts.update((box["class_id"], side) for side, box in sides if box)
    rows = []
    for each in project.classes.all():
        own = {side: counts[each.pk, side] for side in ("both", "only_first", "only_second")}
        drawn = own["both"] + sum(own.values())
        rows.append(
            {"class_id": each.pk, **own, "agreement": 2 * own["both"] / drawn if drawn else None}
        )
    return rows


@transaction.atomic
def settle(reading: SecondReading, choices: Mapping[str, Choice], author_id: int) -> None:
    """Every difference needs a choice. Later edits to the film's other boxes are kept."""
    lock_reading(reading)
    if reading.stage != Stage.FINISHED or reading.first_revision is None:
        raise InputError(f"This reading is {reading.stage}, so there is nothing to settle.")
    base = revision_of(reading.film, reading.first_revision)
    boxes = {box["id"]: box for box in base.boxes}
    for number, pair in enumerate(pairs_of(reading)):
        choice = choices.get(pair.key, "first" if pair.agrees else None)
        if choice is None:
            raise InputError("Choose for every difference.")
        box_id = pair.first["id"] if pair.first else f"reading-{reading.pk}-{number}"
        if chosen := {"first": pair.first, "second": pair.second}.get(choice):
            boxes[box_id] = chosen | {"id": box_id}
        else:
            boxes.pop(box_id, None)
    save_labels(
        reading.film,
        base_revision=base.number,
        boxes=list(boxes.values()),
        is_read=base.is_read,
        author_id=author_id,
        source=LabelRevision.Source.SETTLEMENT,
    )
    reading.stage = Stage.SETTLED
    reading.save(update_fields=["stage"])
