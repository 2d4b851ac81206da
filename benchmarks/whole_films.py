"""How much of what experts listed on whole films is found, at a tenth of false calls.

    python -m benchmarks.whole_films round-robin [--runs OUT/gdxray/quick-default-0 ...]

The folder holds the films, films.csv and flaws.csv. The runs are those that benchmarks.accuracy
kept. The starter is always scored.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import cv2

from benchmarks.cells import ListedFilm, listed_films, score_cells
from benchmarks.inference import PROCEDURE
from pipeline.boxes import Detection
from pipeline.detect.indications import USUAL_THRESHOLD
from pipeline.detect.onnx.model import STARTER_MODEL, Model, packed

YELLOW = (0, 255, 255)


def model_in(run: Path) -> Model:
    settings = json.loads((run / "found.json").read_text())["settings"]
    return Model(packed((run / "weights.onnx").read_bytes(), settings, PROCEDURE))


def report(
    title: str, search: Callable[..., list[Detection]], films: Sequence[ListedFilm], has_scale: bool
) -> list[list[Detection]]:
    found, seconds = [], []
    for film in films:
        started = time.perf_counter()
        found.append(search(film.path, mm_per_px=film.mm_per_px if has_scale else None))
        seconds.append(time.perf_counter() - started)
    scores = score_cells(films, found)
    at_usual = [[each for each in own if each.score >= USUAL_THRESHOLD] for own in found]
    on_sound = [
        len(own) for film, own in zip(films, at_usual, strict=True) if not film.flawed.any()
    ]
    reached = [film.cell_scores(own) > 0 for film, own in zip(films, at_usual, strict=True)]
    shares = [
        sum((getattr(film, name) & own).sum() for film, own in zip(films, reached, strict=True))
        / sum(getattr(film, name).sum() for film in films)
        for name in ("flawed", "sound")
    ]
    print(
        f"| {title} | {scores.found:.0%} | {scores.planar:.0%} | {scores.roc_area:.2f} "
        f"| {shares[0]:.0%} | {shares[1]:.0%} | {max(on_sound, default='')} "
        f"| {median(seconds):.2f} s |",
        flush=True,
    )
    return at_usual


def draw(film: ListedFilm, found: Sequence[Detection], names: Sequence[str], path: Path) -> None:
    picture = cv2.imread(str(film.path))
    for box, class_index, score in found:
        left, top, right, bottom = map(round, (box.x - 4, box.y - 4, box.right + 4, box.bottom + 4))
        cv2.rectangle(picture, (left, top), (right, bottom), YELLOW, 2)
        cv2.putText(picture, f"{names[class_index]} {score:.2f}", (left, top - 8), 0, 0.8, YELLOW)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path)
    parser.add_argument("--runs", nargs="+", type=Path, default=[])
    parser.add_argument("--pictures", type=Path, help="a folder for the films with their boxes")
    options = parser.parse_args()
    films = listed_films(options.films)
    models = {"starter": Model(STARTER_MODEL)} | {run.name: model_in(run) for run in options.runs}
    at = f"at {USUAL_THRESHOLD}"
    print(f"| Search | Found | Planar | ROC area | Found {at} | False {at} | Sound film | Time |")
    print("|---" * 8 + "|")
    for name, model in models.items():
        indications = partial(model.indications, threshold=0)
        report(f"{name}, detections", model.detect, films, has_scale=True)
        found = report(f"{name}, indications", indications, films, has_scale=True)
        report(f"{name}, indications with no scale", indications, films, has_scale=False)
        for film, own in zip(films, found, strict=True) if options.pictures else ():
            draw(film, own, model.indication_classes, options.pictures / name / film.path.name)


if __name__ == "__main__":
    main()
