"""The 2008 classifier, behind the calls that YOLO answers to."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline import detect
from pipeline.detect import classic
from pipeline.detect.views import read_picture
from pipeline.films import Region

SEGMENTING_SHARE = 0.5


def grey_of(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The method works on one channel, and a recipe's first is always a whole picture."""
    return np.ascontiguousarray(picture[..., 0])


def _candidates(
    picture: NDArray[np.uint8], region: Region | None, segmentation: classic.Segmentation
) -> classic.Candidates:
    return classic.SegmentedFilm(grey_of(picture), segmentation).candidates().inside(region)


def train(request: detect.TrainingRequest, monitor: detect.Monitor) -> detect.TrainingResult:
    preset, started = classic.PRESETS[request.preset], time.monotonic()
    seconds: list[float] = []
    found: dict[detect.Picture, classic.Candidates] = {}
    labelled = [film.picture for film in (*request.train, *request.val)]
    pictures = dict.fromkeys([*labelled, *request.predict])
    for done, picture in enumerate(pictures):
        message = f"Finding candidates on film {done + 1} of {len(pictures)}"
        monitor.progress(SEGMENTING_SHARE * done / len(pictures), message, None)
        before = time.monotonic()
        found[picture] = _candidates(read_picture(picture), picture.region, preset.segmentation)
        seconds.append(time.monotonic() - before)

    films, val_films = (
        [classic.LabelledFilm(found[film.picture], film.labels, film.ignored) for film in own]
        for own in (request.train, request.val)
    )
    coverage = classic.Coverage.of([*films, *val_films])
    monitor.log(
        f"{coverage.candidates:,} candidates on {coverage.films} training and validation films "
        f"touch {coverage.touched} of {coverage.labels} labels, and outline {coverage.outlined}."
    )

    def progress(share: float, message: str) -> None:
        monitor.progress(SEGMENTING_SHARE + 0.45 * share, message, None)

    class_count = len(request.class_names)
    trained = classic.train(films, val_films, class_count, preset, request.seed, progress)
    train_seconds = time.monotonic() - started - sum(seconds[len(set(labelled)) :])
    if trained.grid is None:
        monitor.log("No validation label was there to choose by, so the usual setting is used.")
    weights = request.work_dir / "model.json"
    grid = trained.grid and asdict(trained.grid)
    record = {"grid": grid, "coverage": coverage._asdict()}
    weights.write_text(
        json.dumps({"classes": list(request.class_names), **trained.model.as_data(), **record})
    )
    detections = []
    for picture in request.predict:
        progress(1, "Classifying the candidates")
        detections.append(trained.model.detect(found[picture]))
    settings = {
        "segmentation": preset.segmentation,
        "regulariser": trained.setting.regulariser,
        "variance_kept_percent": trained.setting.percent,
        "network_inputs": trained.model.projection.axes.shape[1],
        "hidden_units": trained.setting.units,
        "networks_averaged": preset.members,
        "device": "cpu",
        "seconds_per_film": round(float(np.mean(seconds)), 3),
    }
    versions = {
        "classic": str(classic.METHOD_VERSION),
        "numpy": np.__version__,
        "opencv": cv2.__version__,
    }
    return detect.TrainingResult(weights, settings, versions, train_seconds, detections)


def model_file(weights: Path) -> dict[str, Any]:
    return dict(json.loads(weights.read_text()))


def open_finder(weights: Path, _: Mapping[str, Any], __: detect.Monitor) -> detect.Finder:
    model = classic.Classifier.from_data(model_file(weights))
    return lambda picture, region: model.detect(_candidates(picture, region, model.segmentation))
