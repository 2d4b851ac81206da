"""What can be set in the classic detector's training."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from pipeline.detect.classic.regularisers import REGULARISERS, Regulariser
from pipeline.detect.classic.segmenting import Segmentation
from pipeline.detect.settings import Setting


class GridPoint(NamedTuple):
    regulariser: Regulariser
    percent: float
    """Of the features' variance, that the principal components keep."""
    units: int


USUAL_POINT = GridPoint("penalty", 99.9, 14)
"""For when no validation label is there to choose by."""

GRIDS: dict[str, tuple[tuple[float, ...], tuple[int, ...]]] = {
    "single": ((USUAL_POINT.percent,), (USUAL_POINT.units,)),
    "small": ((99, 99.9), (12, 20)),
    "whole": ((80, 90, 95, 99, 99.5, 99.9, 99.95, 99.99), tuple(range(10, 25, 2))),
}
"""The percents and the hidden units that are tried."""


@dataclass(frozen=True)
class ClassicSettings:
    """`SETTINGS` describes these."""

    grid: str = "single"
    segmentation: Segmentation = "flattened"
    steps: int = 120
    members: int = 4
    false_examples: int = 5000

    @property
    def points(self) -> list[GridPoint]:
        return [GridPoint(*each) for each in product(REGULARISERS, *GRIDS[self.grid])]


SETTINGS = (
    Setting(
        "grid",
        "Grid",
        "text",
        "How many sizes of network are tried under each regulariser: 1, 4 or 64.",
        choices=tuple(GRIDS),
    ),
    Setting(
        "segmentation",
        "Segmentation",
        "text",
        "Cut candidates from the flattened film, or by plain Otsu, which finds little.",
        choices=("flattened", "otsu"),
    ),
    Setting("steps", "Steps", "integer", "Of the optimiser, for each network.", 10, 2000),
    Setting("members", "Networks", "integer", "How many of the chosen size are averaged.", 1, 16),
    Setting(
        "false_examples",
        "False examples",
        "integer",
        "How many candidates that are no defect each network learns from.",
        100,
        50_000,
    ),
)
