"""How much of the paper's grid to search. The names are those of YOLO's presets."""

from dataclasses import asdict
from typing import Any

from pipeline.detect.classic.settings import ClassicSettings
from pipeline.detect.interface import Preset


def _preset(description: str, **changes: Any) -> Preset:
    return Preset(description, asdict(ClassicSettings(**changes)))


PRESETS = {
    "smoke": _preset(
        "A moment of training, to check that everything runs.",
        members=1,
        steps=45,
        false_examples=1000,
    ),
    "demo": _preset("One size of network, under each of the three regularisers."),
    "quick": _preset("Twelve settings from the paper's grid.", grid="small"),
    "thorough": _preset("The paper's whole grid of 192 settings.", grid="whole"),
    "paper": _preset(
        "The paper's plain Otsu and its whole grid, for comparison: it finds little.",
        grid="whole",
        segmentation="otsu",
        members=1,
    ),
}
