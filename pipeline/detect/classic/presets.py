"""How much of the paper's grid to search. The names are those of YOLO's presets."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from pipeline.detect.classic.regularisers import REGULARISERS, Regulariser
from pipeline.detect.classic.segmenting import Segmentation

PAPER_PERCENTS = (80, 90, 95, 99, 99.5, 99.9, 99.95, 99.99)
PAPER_UNITS = tuple(range(10, 25, 2))


class Setting(NamedTuple):
    regulariser: Regulariser
    percent: float
    """Of the features' variance, that the principal components keep."""
    units: int


USUAL_SETTING = Setting("penalty", 99.9, 14)
"""For when no validation label is there to choose by."""


@dataclass(frozen=True)
class ClassicPreset:
    description: str
    estimated_seconds: float
    """One run on ten films of 5,000 × 700 px, on one idle core."""
    percents: tuple[float, ...] = (USUAL_SETTING.percent,)
    units: tuple[int, ...] = (USUAL_SETTING.units,)
    segmentation: Segmentation = "flattened"
    members: int = 4
    """How many networks of the chosen setting are averaged."""
    steps: int = 120
    false_examples: int = 5000

    @property
    def is_whole_grid(self) -> bool:
        return (self.percents, self.units) == (PAPER_PERCENTS, PAPER_UNITS)

    @property
    def settings(self) -> list[Setting]:
        return [Setting(*each) for each in product(REGULARISERS, self.percents, self.units)]


PRESETS: dict[str, ClassicPreset] = {
    "smoke": ClassicPreset(
        "A moment of training, to check that everything runs.",
        estimated_seconds=10,
        members=1,
        steps=45,
        false_examples=1000,
    ),
    "demo": ClassicPreset("One size of network, under each of the three regularisers.", 15),
    "quick": ClassicPreset(
        "Twelve settings from the paper's grid.", 25, percents=(99, 99.9), units=(12, 20)
    ),
    "thorough": ClassicPreset(
        "The paper's whole grid of 192 settings.", 150, PAPER_PERCENTS, PAPER_UNITS
    ),
    "paper": ClassicPreset(
        "The paper's plain Otsu and its whole grid, for comparison: it finds little.",
        estimated_seconds=30,
        percents=PAPER_PERCENTS,
        units=PAPER_UNITS,
        segmentation="otsu",
        members=1,
    ),
}
