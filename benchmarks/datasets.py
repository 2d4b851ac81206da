"""Labelled films with a split, real or simulated, for the accuracy benchmarks."""

import argparse
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from pipeline import films
from pipeline.boxes import Box, Label
from pipeline.films.windowing import measure_window
from pipeline.formats import local_files, read_dataset
from pipeline.preprocess import Stages
from pipeline.simulate import FLAW_KINDS, simulate_film

SIMULATED_SEEDS = {"train": range(60), "val": range(60, 80), "test": range(100, 140)}
BY_COLOUR = {
    colour: [kind.name for kind in FLAW_KINDS if kind.polarity == colour]
    for colour in ("black", "white")
}


class Film(NamedTuple):
    stages: Stages
    labels: list[Label]
    split: str
    weld: str


class FilmSet(NamedTuple):
    class_names: list[str]
    films: list[Film]

    def split(self, name: str) -> list[Film]:
        return [film for film in self.films if film.split == name]

    def holding_out(self, welds: Collection[str]) -> "FilmSet":
        """With these training welds among the validation films."""
        moved = [
            film._replace(split="val") if film.split == "train" and film.weld in welds else film
            for film in self.films
        ]
        return self._replace(films=moved)


def real_set(folder: Path, polarity: films.Polarity) -> FilmSet:
    dataset, found = read_dataset(local_files([folder])), []
    for path, split in sorted(dataset.splits.items()):
        with dataset.pictures[path].open() as stream:
            stages = Stages.of_file(films.decode(stream), polarity)
        own, frame = dataset.labels[path], Box(0, 0, *stages.film.shape[::-1])
        factors = frame[2:] if own.are_fractions else (1, 1)
        labels = [
            Label(box, dataset.class_names.index(shape.class_name))
            for shape in own.shapes
            if (box := shape.box.scaled(*factors).clipped(frame))
        ]
        found.append(Film(stages, labels, split, dataset.details[path].get("weld", path.stem)))
    return FilmSet(dataset.class_names, found)


def simulated_set(classes: Mapping[str, Sequence[str]]) -> FilmSet:
    """Flaws of kinds in no class stay on the films unlabelled, so calling one is a false call."""
    indices = {kind: index for index, kinds in enumerate(classes.values()) for kind in kinds}
    found = []
    for split, seeds in SIMULATED_SEEDS.items():
        for seed in seeds:
            film = simulate_film(seed)
            labels = [Label(f.box, indices[f.kind]) for f in film.flaws if f.kind in indices]
            stages = Stages(film.pixels, measure_window(film.pixels))
            found.append(Film(stages, labels, split, str(seed)))
    return FilmSet(list(classes), found)


def add_set_options(parser: argparse.ArgumentParser) -> None:
    for polarity in get_args(films.Polarity):
        help_text = f"YOLO datasets with a split, in {polarity} polarity"
        parser.add_argument(f"--{polarity}", nargs="+", type=Path, default=[], help=help_text)
    parser.add_argument("--simulated", action="store_true", help="simulated films too")


def chosen_sets(
    options: argparse.Namespace, simulated_classes: Mapping[str, Sequence[str]] = BY_COLOUR
) -> dict[str, Callable[[], FilmSet]]:
    """What reads each set, by its name."""
    sets = {
        folder.name: partial(real_set, folder, polarity)
        for polarity in get_args(films.Polarity)
        for folder in getattr(options, polarity)
    }
    if options.simulated:
        sets["simulated"] = partial(simulated_set, simulated_classes)
    return sets
