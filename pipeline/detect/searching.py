"""Runs any detector over a list of pictures."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pipeline.boxes import Detection
from pipeline.detect.types import Finder, Monitor, Picture, TrainingResult
from pipeline.detect.views import read_picture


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


def with_detections(
    result: TrainingResult,
    find: Finder,
    pictures: Sequence[Picture],
    monitor: Monitor,
    done_before: float,
) -> TrainingResult:
    """Searches the pictures, and adds the time that each took to the result's settings."""
    started = time.monotonic()
    detections = search_each(find, pictures, monitor, done_before)
    seconds = round((time.monotonic() - started) / len(detections), 3) if detections else None
    settings = result.settings | {"seconds_per_film": seconds}
    return replace(result, settings=settings, detections=detections)
