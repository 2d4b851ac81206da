"""What passes, pickled, between the caller and the child process that runs the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.detect.presets import Preset
from pipeline.detect.types import Picture, TrainingRequest


@dataclass(frozen=True)
class TrainingJob:
    request: TrainingRequest
    preset: Preset


@dataclass(frozen=True)
class DetectionJob:
    weights: Path
    settings: dict[str, Any]
    pictures: Sequence[Picture]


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
