"""A film in doubt follows the sure films of its import, but only those of its own kind."""

import math
import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.films import IN_DOUBT, FoundPolarity, Polarity
from pipeline.text import fold

MAJORITY = 0.8
SIZE_STEP = 1.04
"""Sides that are one such step apart, or less, are of one size."""


class Kind(NamedTuple):
    """What tells the pictures of one scanner or panel from those of another."""

    folder: PurePosixPath
    series: str
    """The name without its numbers."""
    storage: tuple[str, int]
    """The file's extension and the bit depth."""
    size_steps: tuple[int, ...]

    @classmethod
    def of(cls, path: PurePosixPath, shape: tuple[int, ...], bit_depth: int) -> "Kind":
        extension = fold(path.suffix) if path.suffix[1:].isalpha() else ""
        steps = tuple(round(math.log(side, SIZE_STEP)) for side in sorted(shape))
        return cls(path.parent, re.sub(r"\d+", "", fold(path.stem)), (extension, bit_depth), steps)


class Batch:
    def __init__(self) -> None:
        self._votes: dict[tuple[object, ...], Counter[Polarity]] = defaultdict(Counter)

    def add_sure(self, kind: Kind, polarity: Polarity) -> None:
        self._votes[kind.storage, kind.folder, kind.size_steps][polarity] += 1
        self._votes[kind.storage, kind.folder, kind.series][polarity] += 1
        self._votes[kind.storage, None, kind.size_steps][polarity] += 1

    def infer(self, kind: Kind) -> FoundPolarity:
        """The nearest relatives that the film has decide, or leave it in doubt."""
        for votes, needed_share in (
            (self._of_its_size(kind, kind.folder), MAJORITY),
            # A name says little, since whoever gathers films may number them all alike.
            (self._votes[kind.storage, kind.folder, kind.series], 1),
            (self._of_its_size(kind, None), MAJORITY),
        ):
            for polarity, count in votes.most_common(1):
                is_agreed = count >= needed_share * votes.total()
                return FoundPolarity(polarity, "batch", sure=False) if is_agreed else IN_DOUBT
        return IN_DOUBT

    def _of_its_size(self, kind: Kind, folder: PurePosixPath | None) -> Counter[Polarity]:
        sizes = product(*((step - 1, step, step + 1) for step in kind.size_steps))
        return sum((self._votes[kind.storage, folder, size] for size in sizes), Counter())
