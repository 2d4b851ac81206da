"""YOLO's built-in presets."""

from pathlib import Path
from typing import Any

from pipeline.detect.interface import Preset
from pipeline.detect.settings import RANDOM
from pipeline.detect.yolo.settings import SETTINGS, YoloSettings

STARTER_WEIGHTS = Path(__file__).with_name("starter.pt")
STARTER_NETWORK = "weld-small"


def _preset(description: str, **changes: Any) -> Preset:
    settings = YoloSettings(**changes)
    return Preset(description, {each.key: getattr(settings, each.key) for each in SETTINGS})


PRESETS = {
    "smoke": _preset(
        "A few seconds of training, to check that everything runs.",
        steps=40,
        epochs=2,
        batch=4,
        validation_tiles=50,
    ),
    "demo": _preset(
        "A minute or two without a GPU: enough to find the clearer defects.",
        steps=500,
        epochs=5,
        validation_tiles=300,
    ),
    "quick": _preset("About six minutes without a GPU: a small network on tiles of the films."),
    "thorough": _preset(
        "A wider network on larger tiles, for a GPU or several hours without one.",
        network="weld-medium",
        start_from=RANDOM,
        steps=16_000,
        epochs=40,
        tile_px=192,
        learning_rate=0.003,
        validation_tiles=5000,
    ),
    "paper": _preset(
        "YOLOv5s from random weights, on the weld region resized to 1280×1280. Needs a GPU.",
        network="yolov5s.yaml",
        start_from=RANDOM,
        steps=10_000,
        epochs=100,
        tile_px=1280,
        batch=4,
        learning_rate=0.002,
        validation_tiles=200,
        coarse=False,
        turns=False,
        flips=1,
        replay=0.0,
        resize_region=True,
    ),
}
