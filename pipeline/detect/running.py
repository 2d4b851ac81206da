"""The two things callers do: train a detector, and run one on whole films."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipeline.boxes import Detection
from pipeline.detect.messages import DetectionJob, TrainingJob
from pipeline.detect.presets import PRESETS
from pipeline.detect.process import run_in_child
from pipeline.detect.types import Monitor, Picture, TrainingError, TrainingRequest, TrainingResult
from pipeline.errors import InputError


def train(request: TrainingRequest, monitor: Monitor) -> TrainingResult:
    """Trains from random weights, then runs the chosen checkpoint on `request.predict`."""
    if request.preset not in PRESETS:
        raise InputError(
            f"There is no preset {request.preset!r}. Choose from {', '.join(PRESETS)}."
        )
    if not any(film.labels for film in request.train):
        raise TrainingError(
            "The training films have no labels, so there is nothing to learn from. "
            "Label some defects and mark those films as read."
        )
    result: TrainingResult = run_in_child(TrainingJob(request, PRESETS[request.preset]), monitor)
    return result


def detect(
    weights: Path, settings: dict[str, Any], pictures: Sequence[Picture], monitor: Monitor
) -> list[list[Detection]]:
    """Each picture's detections in film pixels, best first, down to the run's score floor."""
    if not weights.is_file():
        raise TrainingError("This run's weights file is missing.")
    found: list[list[Detection]] = run_in_child(DetectionJob(weights, settings, pictures), monitor)
    return found
