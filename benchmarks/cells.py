"""Scores indications on whole films against a list of flaws by the centimetre, with no boxes."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Detection
from pipeline.detect.indications import SPECK_MM
from pipeline.kinds import KINDS

CELL_MM = 10
FALSE_CALL_SHARE = 0.1
PLANAR_GROUPS = ("1", "4")
"""ISO 6520-1's numbers for cracks, and for lack of fusion and penetration, begin with these."""
TUNGSTEN = KINDS["tungsten"].iso_number

Cells = NDArray[np.bool_]


class ListedFilm(NamedTuple):
    path: Path
    mm_per_px: float
    flawed: Cells
    planar: Cells
    tungsten: Cells
    """Where an inclusion that is no speck begins."""

    @property
    def sound(self) -> Cells:
        """A cell beside a flawed one counts neither way."""
        return np.asarray(np.convolve(self.flawed, np.ones(3), "same") == 0)

    def cell_scores(self, indications: Iterable[Detection]) -> NDArray[np.float64]:
        """The highest of any indication that reaches into the cell, at any height on the film."""
        scores, cell_px = np.zeros(len(self.flawed)), CELL_MM / self.mm_per_px
        for box, _, score in indications:
            reached = slice(int(box.x // cell_px), math.ceil(box.right / cell_px))
            scores[reached] = np.maximum(scores[reached], score)
        return scores


class CellScores(NamedTuple):
    found: float
    planar: float
    roc_area: float
    threshold: float


def listed_films(folder: Path) -> list[ListedFilm]:
    """From films.csv (file, cells, mm_per_px) and flaws.csv (file, cell, iso_6520, length_mm)."""
    films = {
        row["file"]: ListedFilm(
            folder / row["file"], float(row["mm_per_px"]), *np.zeros((3, int(row["cells"])), bool)
        )
        for row in _rows(folder / "films.csv")
    }
    for row in _rows(folder / "flaws.csv"):
        film, first = films[row["file"]], int(row["cell"]) - 1
        covered = slice(first, first + math.ceil(float(row["length_mm"]) / CELL_MM))
        film.flawed[covered] = True
        film.planar[covered] |= row["iso_6520"].startswith(PLANAR_GROUPS)
        film.tungsten[first] |= row["iso_6520"] == TUNGSTEN and float(row["length_mm"]) >= SPECK_MM
    return list(films.values())


def _rows(path: Path) -> list[Mapping[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def score_cells(films: Sequence[ListedFilm], found: Iterable[Iterable[Detection]]) -> CellScores:
    """At the threshold that lets through a tenth of the sound cells, and no more."""
    scores = np.concatenate([film.cell_scores(own) for film, own in zip(films, found, strict=True)])
    flawed, planar, sound = (
        scores[np.concatenate([getattr(film, name) for film in films])]
        for name in ("flawed", "planar", "sound")
    )
    threshold = np.sort(sound)[::-1][int(FALSE_CALL_SHARE * len(sound))]
    roc_area = (np.sign(flawed[:, None] - sound).mean() + 1) / 2
    figures = np.mean(flawed > threshold), np.mean(planar > threshold), roc_area, threshold
    return CellScores(*map(float, figures))
