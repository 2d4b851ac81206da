"""Detectors, and what they share. `train` and `detect` are YOLO's; `detector_named` gives any.

Only YOLO's child process imports torch.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.boxes import Detection
from pipeline.detect.interface import Detector, LocalFiles, Preset, RunPage
from pipeline.detect.onnx.model import Model
from pipeline.detect.registry import DEFAULT_DETECTOR, detector_named, detectors
from pipeline.detect.searching import search_each
from pipeline.detect.settings import START_FROM, Setting, Settings
from pipeline.detect.types import (
    EpochRecord,
    Finder,
    KilledError,
    LabelledPicture,
    Monitor,
    Picture,
    PrintedLog,
    TrainingError,
    TrainingMonitor,
    TrainingRequest,
    TrainingResult,
)
from pipeline.detect.yolo.detector import DETECTOR as YOLO
from pipeline.detect.yolo.running import onnx_of, open_finder

__all__ = [
    "DEFAULT_DETECTOR",
    "Detector",
    "EpochRecord",
    "Finder",
    "KilledError",
    "LabelledPicture",
    "LocalFiles",
    "Model",
    "Monitor",
    "Picture",
    "Preset",
    "PrintedLog",
    "RunPage",
    "Setting",
    "Settings",
    "TrainingError",
    "TrainingMonitor",
    "TrainingRequest",
    "TrainingResult",
    "detect",
    "detector_named",
    "detectors",
    "onnx_of",
    "open_finder",
    "search_each",
    "train",
]


def train(request: TrainingRequest, monitor: TrainingMonitor) -> TrainingResult:
    """Checks the request's settings, trains, and searches `request.predict`."""
    files = LocalFiles(request.start_weights, may_read_paths=True)
    start = {START_FROM: request.start_weights.name} if request.start_weights else {}
    settings = YOLO.resolve(request.preset, {**start, **request.settings}, files)
    return YOLO.train(replace(request, settings=settings), monitor)


def detect(
    weights: Path, settings: Settings, pictures: Sequence[Picture], monitor: Monitor
) -> list[list[Detection]]:
    """Each picture's detections in film pixels, best first, down to the run's score floor."""
    return search_each(open_finder(weights, settings, monitor), pictures, monitor)
