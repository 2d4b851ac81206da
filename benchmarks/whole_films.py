"""How much of what experts listed on whole films is found, at a tenth of false calls.

    python -m benchmarks.whole_films round-robin [--runs OUT/gdxray/quick-default-0 ...]

The folder holds the films, films.csv and flaws.csv. The runs are those that benchmarks.accuracy
kept. The starter is always scored.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

import cv2
import numpy as np

from benchmarks.cells import ListedFilm, listed_films, score_cells
from benchmarks.polarity import as_jpeg
from benchmarks.trainings import model_in
from pipeline.boxes import Detection
from pipeline.detect.indications import USUAL_THRESHOLD, indication_classes
from pipeline.detect.indications.combining import combined
from pipeline.detect.onnx.model import STARTER_MODEL, Model
from pipeline.detect.segmenter import maps_of
from pipeline.films import find_region
from pipeline.kinds import KINDS, kinds_named

YELLOW = (0, 255, 255)


def is_white(class_name: str) -> bool:
    return any(KINDS[kind].polarity == "white" for kind in kinds_named(class_name))


def report(
    title: str,
    search: Callable[..., list[Detection]],
    names: Sequence[str],
    films: Sequence[ListedFilm],
    has_scale: bool = True,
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
    white = [[each for each in own if is_white(names[each.class_index])] for own in at_usual]
    tungsten = np.concatenate(
        [film.cell_scores(own)[film.tungsten] > 0 for film, own in zip(films, white, strict=True)]
    )
    print(
        f"| {title} | {scores.found:.0%} | {scores.planar:.0%} | {scores.roc_area:.2f} "
        f"| {shares[0]:.0%} | {shares[1]:.0%} | {max(on_sound, default='')} "
        f"| {tungsten.sum()} of {len(tungsten)} | {median(seconds):.2f} s |",
        flush=True,
    )
    return at_usual


def by_segmenter_alone(path: Path, mm_per_px: float) -> list[Detection]:
    pixels = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    region = find_region(pixels)
    found = combined(maps_of(pixels, region, mm_per_px), region, [], [])
    return [each.detection for each in found if not each.is_speck(mm_per_px)]


def on_field_scan(model: Model, path: Path, mm_per_px: None) -> list[Detection]:
    """Its indications on a simulated field scan of the film, in the film's own pixels."""
    pixels = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    small = as_jpeg(pixels, np.random.default_rng(list(path.name.encode())))
    with NamedTemporaryFile(suffix=".png") as scan:
        cv2.imwrite(scan.name, small)
        found = model.indications(scan.name, threshold=0)
    zoom = pixels.shape[1] / small.shape[1]
    return [each._replace(box=each.box.scaled(zoom, zoom)) for each in found]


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
    starter = Model(STARTER_MODEL)
    models = {"starter": starter} | {str(run): model_in(run) for run in options.runs}
    at = f"at {USUAL_THRESHOLD}"
    columns = f"Found | Planar | ROC area | Found {at} | False {at} | Sound film | Tungsten | Time"
    print(f"| Search | {columns} |\n" + "|---" * 9 + "|")
    for number, (name, model) in enumerate(models.items()):
        names = model.indication_classes
        report(f"{name}, detections", model.detect, names, films)
        found = report(
            f"{name}, indications", partial(model.indications, threshold=0), names, films
        )
        for film, own in zip(films, found, strict=True) if options.pictures else ():
            draw(film, own, names, options.pictures / str(number) / film.path.name)
    report("the segmenter alone", by_segmenter_alone, indication_classes([]), films)
    for title, search in {
        "starter, with no scale": partial(starter.indications, threshold=0),
        "starter, on small JPEGs with no scale": partial(on_field_scan, starter),
    }.items():
        report(title, search, starter.indication_classes, films, has_scale=False)


if __name__ == "__main__":
    main()
