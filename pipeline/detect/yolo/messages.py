"""What passes, pickled, between the caller and the child process that runs the network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.detect.types import TrainingRequest
from pipeline.detect.yolo.settings import YoloSettings

TRAINING_SHARE = 0.95
"""Of the progress bar. The rest is the search of the films."""


@dataclass(frozen=True)
class TrainingJob:
    request: TrainingRequest
    settings: YoloSettings


@dataclass(frozen=True)
class ExportJob:
    weights: Path


@dataclass(frozen=True)
class Progress:
    fraction: float
    message: str
    seconds_left: float | None


@dataclass(frozen=True)
class Finished:
    result: Any


@dataclass(frozen=True)
class Failed:
    reason: str
