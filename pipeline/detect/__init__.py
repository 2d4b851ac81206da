"""YOLO training and whole-film detection. Only the `yolo` child process imports torch."""

from pipeline.detect.portable import Model
from pipeline.detect.presets import PRESETS, Preset
from pipeline.detect.running import Finder, detect, onnx_of, open_finder, search_each, train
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
