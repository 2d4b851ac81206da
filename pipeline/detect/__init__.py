"""YOLO training and whole-film detection. Only the `yolo` child process imports torch."""

from pipeline.detect.presets import PRESETS, Preset
from pipeline.detect.running import detect, train
from pipeline.detect.types import (
    EpochRecord,
    LabelledPicture,
    Monitor,
    Picture,
    TrainingError,
    TrainingRequest,
    TrainingResult,
)

__all__ = [
    "PRESETS",
    "EpochRecord",
    "LabelledPicture",
    "Monitor",
    "Picture",
    "Preset",
    "TrainingError",
    "TrainingRequest",
    "TrainingResult",
    "detect",
    "train",
]
