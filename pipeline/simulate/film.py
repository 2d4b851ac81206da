"""A whole simulated film from a seed."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.simulate.flaws import Flaw, set_flaws
from pipeline.simulate.markers import markers_mm
from pipeline.simulate.radiograph import Radiograph
from pipeline.simulate.weld import make_weld

_WIDTHS_PX = range(96, 16_001)
_HEIGHTS_PX = range(64, 4_001)
_FLAW_COUNTS = range(501)
_FILM_HEIGHT_MM = 45.0
_CLEAN_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class SimulatedFilm:
    pixels: NDArray[np.uint16]
    """12-bit values in film polarity: less metal is darker."""
    mm_per_px: float
    flaws: tuple[Flaw, ...]


def simulate_film(
    seed: int, *, width: int = 1600, height: int = 400, flaw_count: int | None = None
) -> SimulatedFilm:
    """A radiograph of a butt weld. `flaw_count` changes nothing in it but the flaws."""
    if seed < 0:
        raise InputError(f"A simulated film's seed can't be negative, but it is {seed}.")
    _require("width in pixels", width, _WIDTHS_PX)
    _require("height in pixels", height, _HEIGHTS_PX)
    if flaw_count is not None:
        _require("number of flaws", flaw_count, _FLAW_COUNTS)

    rng, count_rng, flaw_rng = np.random.default_rng(seed).spawn(3)
    # A taller picture is a finer scan, within the pitches that scanners and panels have.
    mm_per_px = round(min(max(_FILM_HEIGHT_MM / height, 0.04), 0.2) * rng.uniform(0.9, 1.1), 4)
    weld = make_weld(rng, width, height, mm_per_px)
    radiograph = Radiograph(rng, weld, markers_mm(rng, weld, seed))
    if flaw_count is None:
        flaw_count = _usual_flaw_count(count_rng, width * mm_per_px)
    flaws = set_flaws(flaw_rng, radiograph, weld, flaw_count)
    return SimulatedFilm(radiograph.scan(), mm_per_px, flaws)


def _usual_flaw_count(rng: Generator, length_mm: float) -> int:
    if rng.random() < _CLEAN_SHARE:
        return 0
    return max(min(int(rng.integers(6, 15)), int(length_mm / 8)), 1)


def _require(name: str, value: int, allowed: range) -> None:
    if value not in allowed:
        limits = f"{allowed[0]:,} to {allowed[-1]:,}"
        raise InputError(f"A simulated film's {name} must be from {limits}, not {value}.")
