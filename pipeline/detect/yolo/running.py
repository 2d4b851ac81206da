"""The two things callers do: train a detector, and run one on whole films."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from pipeline.boxes import Detection
from pipeline.detect.types import (
    EpochRecord,
    Monitor,
    Picture,
    TrainingError,
    TrainingMonitor,
    TrainingRequest,
    TrainingResult,
)
from pipeline.detect.views import Pixels, read_picture
from pipeline.detect.yolo.messages import TRAINING_SHARE, ExportJob, TrainingJob
from pipeline.detect.yolo.network_search import NetworkSearch
from pipeline.detect.yolo.presets import PRESETS, Preset
from pipeline.detect.yolo.process import run_in_child
from pipeline.errors import InputError
from pipeline.films import Region

Finder = Callable[[Pixels, Region | None], list[Detection]]
"""From a recipe's picture, and the region to search in it, to detections."""


def train(
    request: TrainingRequest, monitor: TrainingMonitor, preset: Preset | None = None
) -> TrainingResult:
    """Trains, then runs the chosen checkpoint on `request.predict`.

    `preset` takes the place of the one that the request names.
    """
    if preset is None and request.preset not in PRESETS:
        raise InputError(
            f"There is no preset {request.preset!r}. Choose from {', '.join(PRESETS)}."
        )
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

    job = TrainingJob(replace(request, keep_checkpoint=None), preset or PRESETS[request.preset])
    result: TrainingResult = run_in_child(job, monitor, take)
    find = open_finder(result.weights, result.settings, monitor)
    started = time.monotonic()
    detections = search_each(find, request.predict, monitor, TRAINING_SHARE)
    seconds = round((time.monotonic() - started) / len(detections), 3) if detections else None
    settings = result.settings | {"seconds_per_film": seconds}
    return replace(result, settings=settings, detections=detections)


def detect(
    weights: Path, settings: dict[str, Any], pictures: Sequence[Picture], monitor: Monitor
) -> list[list[Detection]]:
    """Each picture's detections in film pixels, best first, down to the run's score floor."""
    return search_each(open_finder(weights, settings, monitor), pictures, monitor)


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


def search_each(
    find: Finder, pictures: Sequence[Picture], monitor: Monitor, done_before: float = 0
) -> list[list[Detection]]:
    found, total, started = [], len(pictures), time.monotonic()
    for done, picture in enumerate(pictures):
        seconds_left = (time.monotonic() - started) / done * (total - done) if done else None
        fraction = done_before + (1 - done_before) * done / total
        monitor.progress(fraction, f"Searching film {done + 1} of {total}", seconds_left)
        found.append(find(read_picture(picture), picture.region))
    return found
