"""How two readings of a film agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotations.labels.saving import box_of, defects_in, ignored_in
from annotations.models import Project, SecondReading, StoredBox
from annotations.review.readings import Stage, first_boxes, second_boxes
from pipeline.boxes import Box, Detection, Label
from pipeline.metrics.matching import UNMATCHED, match, share_ignored
from pipeline.metrics.outcomes import STRICT_IOU

# Two people box a 6 px pore quite differently, and still mean the same pore.
SAME_DEFECT_IOU = 0.3


@dataclass(frozen=True)
class Pair:
    """One defect or region to ignore, as either reader or both boxed it."""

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


@dataclass(frozen=True)
class Pairing:
    counted: list[Pair]
    ignored: list[Pair]
    """Either reader's regions to ignore, and the differences that lie in them."""


def pair_up(firsts: Sequence[StoredBox], seconds: Sequence[StoredBox]) -> list[Pair]:
    """Boxes of one class pair up first, and then those left over, whatever their class."""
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


def regions_in(boxes: Sequence[StoredBox]) -> list[StoredBox]:
    return [box for box in boxes if box["class_id"] is None]


def pairing_of(reading: SecondReading) -> Pairing:
    """Empty until the reading is finished."""
    if reading.stage == Stage.OPEN:
        return Pairing([], [])
    firsts, seconds = first_boxes(reading), second_boxes(reading)
    regions = ignored_in([*firsts, *seconds])
    pairing = Pairing([], pair_up(regions_in(firsts), regions_in(seconds)))
    for pair in pair_up(defects_in(firsts), defects_in(seconds)):
        is_ignored = not pair.agrees and _lies_in(regions, box_of(pair.box))
        (pairing.ignored if is_ignored else pairing.counted).append(pair)
    return pairing


def _lies_in(regions: Sequence[Box], box: Box) -> bool:
    """By the rule that excuses a model's detection in scoring."""
    shares = share_ignored([Label(region, 0) for region in regions], [Detection(box, 0, 1)])
    return bool(shares[0] >= STRICT_IOU)


def agreement_by_class(project: Project) -> list[dict[str, Any]]:
    """Twice the boxes that both drew, over all that either drew. Films in the bin don't count."""
    counts: Counter[tuple[int | None, str]] = Counter()
    for reading in project.readings.filter(film__binned_at=None).select_related("film"):
        for pair in pairing_of(reading).counted:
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
