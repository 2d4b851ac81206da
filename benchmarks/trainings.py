"""Trains one variant of the detector on a set of films, and keeps the outcome in a folder."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from benchmarks.datasets import Film, FilmSet
from pipeline import detect
from pipeline.boxes import Box, Detection
from pipeline.detect.yolo.process import child_environment
from pipeline.pictures import encode_png
from pipeline.preprocess import RECIPES, recipe_named

STOCK = "stock"
NO_FLIPS = "no-flips"
WITHOUT: dict[str, dict[str, Any]] = {
    "no-starter": {"start_from": "random"},
    "no-coarse": {"coarse": False},
    "no-turns": {"turns": False},
}
VARIANTS = ["default", *RECIPES, *WITHOUT, NO_FLIPS, STOCK]


class Outcome(NamedTuple):
    seconds: float
    """Wall time, with the search of the validation and test films."""
    found: dict[int, list[Detection]]
    """By the film's place in its set."""


def outcome_of(
    given: FilmSet,
    variant: str,
    preset: str,
    seed: int,
    folder: Path,
    stock_seconds: float | None = None,
) -> Outcome:
    """Trains unless the folder already holds this outcome."""
    own = folder / f"{preset}-{variant}-{seed}"
    if not (own / "found.json").exists():
        shutil.rmtree(own, ignore_errors=True)
        own.mkdir(parents=True)
        if variant == NO_FLIPS:
            outcome_of(given, "default", preset, seed, folder)
        if variant == STOCK:
            seconds = stock_seconds or outcome_of(given, "default", preset, seed, folder).seconds
            _train_stock(given, seconds, seed, own)
        else:
            _train_ours(given, variant, preset, seed, own)
    kept = json.loads((own / "found.json").read_text())
    found = {
        int(place): [Detection(Box(*box), int(kind), score) for *box, kind, score in rows]
        for place, rows in kept["found"].items()
    }
    return Outcome(kept["seconds"], found)


def _train_ours(given: FilmSet, variant: str, preset: str, seed: int, folder: Path) -> None:
    name, recipe = recipe_named(variant if variant in RECIPES else "default")
    films: dict[str, dict[int, detect.LabelledPicture]] = {"train": {}, "val": {}, "test": {}}
    for place, film in enumerate(given.films):
        path = folder.parent / name / f"{place}.png"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(encode_png(film.stages.apply(recipe)))
        films[film.split][place] = detect.LabelledPicture(detect.Picture(path), tuple(film.labels))
    searched = {place: film.picture for place, film in (films["val"] | films["test"]).items()}
    train, val = (list(films[split].values()) for split in ("train", "val"))
    request = detect.TrainingRequest(
        given.class_names, train, val, list(searched.values()), preset, seed, folder
    )
    started = time.monotonic()
    if variant == NO_FLIPS:
        trained = folder.with_name(f"{preset}-default-{seed}")
        settings = json.loads((trained / "found.json").read_text())["settings"] | {"flips": 1}
        lists = detect.detect(
            trained / "weights.pt", settings, request.predict, detect.PrintedLog()
        )
    else:
        changed = replace(request, settings=WITHOUT.get(variant, {}))
        result = detect.train(changed, detect.PrintedLog())
        settings, lists = result.settings, result.detections
    found = {
        place: [[*box, *rest] for box, *rest in detections]
        for place, detections in zip(searched, lists, strict=True)
    }
    outcome = {"seconds": time.monotonic() - started, "settings": settings, "found": found}
    (folder / "found.json").write_text(json.dumps(outcome))


def _train_stock(given: FilmSet, seconds: float, seed: int, folder: Path) -> None:
    for place, film in enumerate(given.films):
        picture = folder / "images" / film.split / f"{place}.png"
        labels = folder / "labels" / film.split / f"{place}.txt"
        for path in picture, labels:
            path.parent.mkdir(parents=True, exist_ok=True)
        picture.write_bytes(encode_png(film.stages.film))
        labels.write_text(_as_yolo(film))
    manifest = {"train": "images/train", "val": "images/val", "names": given.class_names}
    (folder / "data.yaml").write_text(yaml.safe_dump(manifest))
    command = [sys.executable, "-m", "benchmarks.stock_yolo", folder, str(seconds), str(seed)]
    subprocess.run(command, env=child_environment(folder), stdout=sys.stderr, check=True)


def _as_yolo(film: Film) -> str:
    height, width = film.stages.film.shape
    shares = [(kind, box.scaled(1 / width, 1 / height)) for box, kind in film.labels]
    return "".join(
        f"{kind} {box.centre[0]} {box.centre[1]} {box.width} {box.height}\n" for kind, box in shares
    )
