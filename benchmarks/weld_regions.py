"""How many labelled defects the weld regions hold, and how tight they are.

python -m benchmarks.weld_regions --film gdxray whole-films --inverted steel-pipe diconde
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import get_args

from pipeline import films
from pipeline.boxes import Box
from pipeline.formats import FilmLabels, local_files, read_dataset

COLUMNS = (
    "Films",
    "No region",
    "Area kept",
    "Defects inside",
    "Whole box inside",
)


@dataclass(frozen=True)
class Outcome:
    found: bool
    area_share: float
    defects_inside: list[bool]
    boxes_inside: list[bool]


def judge(film: films.DecodedFilm, labels: FilmLabels | None, polarity: films.Polarity) -> Outcome:
    height, width = film.pixels.shape
    found = films.find_region(films.in_film_polarity(film, polarity))
    region = found or films.Region(((0, 0), (width, 0), (width, height), (0, height)))
    factors = (width, height) if labels and labels.are_fractions else (1, 1)
    scaled = [shape.box.scaled(*factors) for shape in labels.shapes] if labels else []
    boxes = [on_film for box in scaled if (on_film := box.clipped(Box(0, 0, width, height)))]
    return Outcome(
        found is not None,
        region.area / film.pixels.size,
        [region.holds(box) for box in boxes],
        [
            (part := region.clipped(box)) is not None and part.area > 0.999 * box.area
            for box in boxes
        ],
    )


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({mean(hits):.1%})" if hits else ""


def summarise(outcomes: list[Outcome]) -> list[object]:
    return [
        len(outcomes),
        sum(not outcome.found for outcome in outcomes),
        f"{mean(outcome.area_share for outcome in outcomes):.0%}",
        share([hit for outcome in outcomes for hit in outcome.defects_inside]),
        share([hit for outcome in outcomes for hit in outcome.boxes_inside]),
    ]


def report(folder: Path, polarity: films.Polarity) -> None:
    dataset = read_dataset(local_files([folder]))
    groups = defaultdict(list)
    for path, picture in dataset.pictures.items():
        with picture.open() as stream:
            outcome = judge(films.decode(stream), dataset.labels.get(path), polarity)
        groups[folder.name].append(outcome)
        if dataset.details.get(path, {}).get("split") == "test":
            groups[f"{folder.name}, test films only"].append(outcome)
    for name, outcomes in groups.items():
        print_row(name, *summarise(outcomes))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for polarity in get_args(films.Polarity):
        help_text = f"folders whose pictures are in {polarity} polarity"
        parser.add_argument(f"--{polarity}", nargs="+", type=Path, default=[], help=help_text)
    folders = vars(parser.parse_args())
    print_row("Set", *COLUMNS)
    print_row(*["---"] * (len(COLUMNS) + 1))
    for polarity in get_args(films.Polarity):
        for folder in folders[polarity]:
            report(folder, polarity)


if __name__ == "__main__":
    main()
