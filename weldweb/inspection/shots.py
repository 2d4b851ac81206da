"""Which exposure of a position a film is, and which films later ones have replaced."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.text import fold
from weldweb.inspection.models import Inspection

SHOT = re.compile(
    r"(?:original|orig|o|(?:repair|r) ?(?P<repair>\d{1,2}))?"
    r"(?:,? ?(?P<again>retake|reshoot|rs) ?(?P<retake>[1-9]\d?)?)?"
)


class Shot(NamedTuple):
    """Later ones are greater."""

    repair: int = 0
    retake: int = 0

    @classmethod
    def named(cls, text: str) -> "Shot":
        found = SHOT.fullmatch(" ".join(fold(text).replace("-", "").split()))
        if not found:
            raise InputError(
                f"The shot {text[:40]!r} is not like original, retake, retake 2, R1 or R1 retake."
            )
        return cls(int(found["repair"] or 0), int(found["retake"] or bool(found["again"])))

    def __str__(self) -> str:
        parts = [f"R{self.repair}"] * bool(self.repair) + ["retake"] * bool(self.retake)
        return " ".join(parts + [str(self.retake)] * (self.retake > 1)) or "original"


def shot_of(inspection: Inspection) -> Shot:
    return Shot(inspection.repair, inspection.retake)


class Succession(NamedTuple):
    replaced_by: dict[int, Inspection]
    """By the id of each replaced film, the next shot of its position."""
    unclear: list[list[Inspection]]
    """The films of each position where it can't be told which replaces which. None does."""


def succession_of(inspections: Iterable[Inspection]) -> Succession:
    at_position = defaultdict(list)
    for each in sorted(inspections, key=shot_of):
        at_position[position_key(each.position)].append(each)
    succession = Succession({}, [])
    for own in at_position.values():
        shots = set(map(shot_of, own))
        if len(shots) == len(own):
            succession.replaced_by.update({old.film_id: new for old, new in pairwise(own)})
        elif len(shots) > 1:
            succession.unclear.append(own)
    return succession


def position_key(position: str) -> str:
    """However its dash is typed."""
    return re.sub(r"\s*[-–—]\s*", "-", " ".join(fold(position).split()))


def position_order(position: str) -> tuple[bool, str, str]:
    """90-100 comes before 100-110, and a film with none comes last."""
    key = position_key(position)
    return not key, re.sub(r"\d+", lambda number: number[0].zfill(12), key), key
