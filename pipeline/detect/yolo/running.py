"""Trains a network in the child process, and opens a trained one for searching."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from pipeline.detect.searching import with_detections
from pipeline.detect.types import (
    EpochRecord,
    Finder,
    Monitor,
    TrainingError,
    TrainingMonitor,
    TrainingRequest,
    TrainingResult,
)
from pipeline.detect.yolo.messages import TRAINING_SHARE, ExportJob, Speedups, TrainingJob
from pipeline.detect.yolo.network_search import NetworkSearch
from pipeline.detect.yolo.process import run_in_child
from pipeline.detect.yolo.replay import replay_for
from pipeline.detect.yolo.settings import YoloSettings


def train(
    request: TrainingRequest,
    settings: YoloSettings,
    monitor: TrainingMonitor,
    speedups: Speedups | None = None,
) -> TrainingResult:
    """Trains, then runs the chosen checkpoint on `request.predict`."""
    if not any(film.labels for film in request.train):
        raise TrainingError(
            "The training films have no labels, so there is nothing to learn from. "
            "Label some defects and mark those films as read."
        )

    def take(message: EpochRecord | bytes) -> None:
        if isinstance(message, EpochRecord):
            monitor.epoch(message)
        elif request.keep_checkpoint:
            request.keep_checkpoint(message)

    replay = replay_for(request, settings, monitor)
    # The child needs no recipe, and so loads no plug-in.
    job = TrainingJob(
        replace(request, keep_checkpoint=None, recipe=None), settings, speedups, replay
    )
    result: TrainingResult = run_in_child(job, monitor, take)
    if result.detections:
        return result
    find = open_finder(result.weights, result.settings, monitor)
    return with_detections(result, find, request.predict, monitor, TRAINING_SHARE)


def open_finder(weights: Path, settings: Mapping[str, Any], monitor: Monitor) -> Finder:
    return NetworkSearch(onnx_of(weights, monitor), settings).find


def onnx_of(weights: Path, monitor: Monitor) -> bytes:
    """The network as ONNX. It is kept beside the weights, and made from them if it isn't there."""
    if not weights.is_file():
        raise TrainingError("This run's weights file is missing.")
    path = weights.with_suffix(".onnx")
    if not path.is_file():
        contents = run_in_child(ExportJob(weights), monitor)
        with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(contents)
        Path(partial.name).replace(path)
    return path.read_bytes()
