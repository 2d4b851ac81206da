"""YOLO, as the registry sees it."""

from pathlib import Path

from pipeline.detect.interface import Detector, LocalFiles
from pipeline.detect.settings import Settings
from pipeline.detect.types import Finder, Monitor, TrainingMonitor, TrainingRequest, TrainingResult
from pipeline.detect.yolo import resolving, running
from pipeline.detect.yolo.networks import NETWORKS
from pipeline.detect.yolo.presets import PRESETS
from pipeline.detect.yolo.process import training_device
from pipeline.detect.yolo.replay import scene_count
from pipeline.detect.yolo.settings import SETTINGS, YoloSettings
from pipeline.preprocess import COMPARED_RECIPES

# Fitted to runs on two idle cores. The optimiser's share goes by weights, not by pixels.
STARTING_SECONDS = 13
SECONDS_PER_SCENE = 0.12
SECONDS_PER_MEGAPIXEL = 0.16
SECONDS_PER_GFLOP = 0.105
SECONDS_PER_MILLION_WEIGHTS = 0.06


class YoloDetector(Detector):
    name = "yolo"
    title = "YOLO"
    description = "Trains the same network on each recipe, then scores each on welds it never saw."
    presets = PRESETS
    settings = SETTINGS
    added_settings = ("replay",)
    default_recipes = COMPARED_RECIPES
    suggested_seeds = 3
    has_epochs = True
    exports_onnx = True
    chosen_setting = "chosen_epoch"

    def train(self, request: TrainingRequest, monitor: TrainingMonitor) -> TrainingResult:
        return running.train(request, YoloSettings(**self.settings_of(request)), monitor)

    def open_finder(self, weights: Path, settings: Settings, monitor: Monitor) -> Finder:
        return running.open_finder(weights, settings, monitor)

    def onnx_of(self, weights: Path, monitor: Monitor) -> bytes:
        return running.onnx_of(weights, monitor)

    def completed(self, settings: Settings, given: Settings, files: LocalFiles) -> Settings:
        return resolving.completed(settings, given, files)

    def device(self) -> str:
        return training_device()

    def estimate_seconds(self, settings: Settings) -> float:
        own = YoloSettings(**settings)
        gflops, million_weights = own.network_size or NETWORKS[own.network][2:]
        megapixels = own.batch * own.tile_px**2 / 1e6
        step_seconds = megapixels * (SECONDS_PER_MEGAPIXEL + SECONDS_PER_GFLOP * gflops)
        step_seconds += SECONDS_PER_MILLION_WEIGHTS * million_weights
        return STARTING_SECONDS + SECONDS_PER_SCENE * scene_count(own) + own.steps * step_seconds

    def needs_bead_crop(self, settings: Settings) -> bool:
        return bool(settings["resize_region"])


DETECTOR = YoloDetector()
