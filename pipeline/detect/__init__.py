"""YOLO training and whole-film detection. Only the `yolo` child process imports torch."""

from pipeline.detect.onnx.model import Model
from pipeline.detect.types import (
    EpochRecord,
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
from pipeline.detect.yolo.presets import PRESETS, Preset
from pipeline.detect.yolo.running import Finder, detect, onnx_of, open_finder, search_each, train

__all__ = [
    "PRESETS",
    "EpochRecord",
    "Finder",
    "KilledError",
    "LabelledPicture",
    "Model",
    "Monitor",
    "Picture",
    "Preset",
    "PrintedLog",
    "TrainingError",
    "TrainingMonitor",
    "TrainingRequest",
    "TrainingResult",
    "detect",
    "onnx_of",
    "open_finder",
    "search_each",
    "train",
]
