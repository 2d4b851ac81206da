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
    "quick": _preset("Tries twelve settings of the network, and keeps the best.", grid="small"),
    "thorough": _preset("Tries all 192 settings of the network, and keeps the best.", grid="whole"),
    "paper": _preset(
        "Segments with one Otsu threshold and tries all 192 settings. A baseline: it finds little.",
        grid="whole",
        segmentation="otsu",
        members=1,
    ),
}
