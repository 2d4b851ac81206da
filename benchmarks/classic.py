"""The classic detector's candidates and scores, with flattening and with the paper's plain Otsu.

python -m benchmarks.classic --film gdxray --inverted steel-pipe --simulated
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from pipeline import classic, films
from pipeline.boxes import Label
from pipeline.errors import InputError
from pipeline.films.windowing import measure_window
from pipeline.formats import local_files, read_dataset
from pipeline.metrics import score
from pipeline.simulate import simulate_film

FOUR_TYPES = {
    "slag": ["slag"],
    "porosity": ["pore", "clustered_porosity"],
    "transverse crack": ["transverse_crack"],
    "longitudinal crack": ["longitudinal_crack"],
}
SIMULATED_SEEDS = {"train": range(60), "val": range(60, 80), "test": range(100, 140)}


class Film(NamedTuple):
    pixels: NDArray[np.uint8]
    labels: list[Label]
    split: str


def real_films(folder: Path, polarity: films.Polarity) -> tuple[list[str], list[Film]]:
    dataset, found = read_dataset(local_files([folder])), []
    for path, split in sorted(dataset.splits.items()):
        with dataset.pictures[path].open() as stream:
            decoded = films.decode(stream)
        pixels, own = films.in_film_polarity(decoded, polarity), dataset.labels[path]
        factors = pixels.shape[::-1] if own.are_fractions else (1, 1)
        labels = [
            Label(shape.box.scaled(*factors), dataset.class_names.index(shape.class_name))
            for shape in own.shapes
        ]
        windowed = films.apply_window(pixels, films.default_window(pixels, decoded))
        found.append(Film(windowed, labels, split))
    return dataset.class_names, found


def simulated_films() -> Iterator[Film]:
    """Flaws of other kinds stay on the films unlabelled, so calling one is a false call."""
    indices = {kind: index for index, kinds in enumerate(FOUR_TYPES.values()) for kind in kinds}
    for split, seeds in SIMULATED_SEEDS.items():
        for film in map(simulate_film, seeds):
            labels = [Label(f.box, indices[f.kind]) for f in film.flaws if f.kind in indices]
            yield Film(films.apply_window(film.pixels, measure_window(film.pixels)), labels, split)


def report(names: Sequence[str], given: Sequence[Film], preset_name: str, seeds: int) -> None:
    preset = classic.PRESETS[preset_name]
    splits: dict[str, list[classic.LabelledFilm]] = {"train": [], "val": [], "test": []}
    seconds = dict.fromkeys(splits, 0.0)
    for pixels, labels, split in given:
        started = time.process_time()
        candidates = classic.SegmentedFilm(pixels, preset.segmentation).candidates()
        seconds[split] += time.process_time() - started
        splits[split].append(classic.LabelledFilm(candidates, labels))
    print(f"  {preset_name}: {sum(seconds.values()) / len(given):.2f} CPU s a film")
    everything = [film for own in splits.values() for film in own]
    for title, own in (("all", everything), ("test", splits["test"])):
        count, candidates, labels, touched, outlined = classic.Coverage.of(own)
        print(
            f"    {title} films: {candidates / count:.0f} candidates a film; of {labels} labels, "
            f"{touched / labels:.1%} touched and {outlined / labels:.1%} outlined"
        )
    runs = []
    for seed in range(seeds):
        started = time.process_time()
        try:
            model, setting, grid = classic.train(
                splits["train"], splits["val"], len(names), preset, seed, lambda *_: None
            )
        except InputError as error:
            print(f"    {error}")
            return
        spent = time.process_time() - started + seconds["train"] + seconds["val"]
        runs.append(score(names, [(f.labels, model.detect(f.candidates)) for f in splits["test"]]))
        correlation = grid and grid.cells[grid.chosen].mean
        print(
            f"    seed {seed}: test mAP50 {runs[-1].map50:.3f} after {spent:.0f} CPU s; "
            f"{tuple(setting)}, validation correlation {correlation}"
        )
    for name, own in runs[0].classes.items() if runs else ():
        if own.labels:
            mean = fmean(run.classes[name].ap50 or 0 for run in runs)
            print(f"    {name}: test AP50 {mean:.3f} on {own.labels} labels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for polarity in get_args(films.Polarity):
        help_text = f"YOLO datasets with a split, in {polarity} polarity"
        parser.add_argument(f"--{polarity}", nargs="+", type=Path, default=[], help=help_text)
    parser.add_argument("--simulated", action="store_true", help="the paper's four types")
    parser.add_argument("--presets", nargs="+", choices=classic.PRESETS, default=["quick", "paper"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    sets = {
        folder.name: real_films(folder, polarity)
        for polarity in get_args(films.Polarity)
        for folder in getattr(options, polarity)
    }
    if options.simulated:
        sets["simulated"] = list(FOUR_TYPES), list(simulated_films())
    for title, (names, given) in sets.items():
        print(title)
        for preset in options.presets:
            report(names, given, preset, options.seeds)


if __name__ == "__main__":
    main()
