"""YOLO, as the registry sees it."""

from pathlib import Path

from pipeline.detect.interface import Detector
from pipeline.detect.settings import Settings
from pipeline.detect.types import Finder, Monitor, TrainingMonitor, TrainingRequest, TrainingResult
from pipeline.detect.yolo import running
from pipeline.detect.yolo.presets import PRESETS
from pipeline.detect.yolo.settings import SETTINGS, YoloSettings
from pipeline.preprocess import COMPARED_RECIPES

# Fitted to the `weld-small` presets on two idle cores.
STARTING_SECONDS = 13
SECONDS_PER_PIXEL = 0.55e-6


class YoloDetector(Detector):
    name = "yolo"
    title = "YOLO"
    description = "Trains the same network on each recipe, then scores each on welds it never saw."
    presets = PRESETS
    settings = SETTINGS
    default_recipes = COMPARED_RECIPES
    suggested_seeds = 3
    has_epochs = True
    exports_onnx = True
    uses_gpu = True
    chosen_setting = "chosen_epoch"

    def train(self, request: TrainingRequest, monitor: TrainingMonitor) -> TrainingResult:
        return running.train(request, YoloSettings(**self.settings_of(request)), monitor)

    def open_finder(self, weights: Path, settings: Settings, monitor: Monitor) -> Finder:
        return running.open_finder(weights, settings, monitor)

    def onnx_of(self, weights: Path, monitor: Monitor) -> bytes:
        return running.onnx_of(weights, monitor)

    def estimate_seconds(self, settings: Settings) -> float | None:
        if settings["network"] != "weld-small":
            return None
        pixels: int = settings["steps"] * settings["batch"] * settings["tile_px"] ** 2
        return STARTING_SECONDS + SECONDS_PER_PIXEL * pixels

    def needs_bead_crop(self, settings: Settings) -> bool:
        return bool(settings["resize_region"])


DETECTOR = YoloDetector()
