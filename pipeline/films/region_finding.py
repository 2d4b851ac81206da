"""From the traced bead to a polygon that a user can drag."""

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films.bead import Band, brightest_band, sketch_of, views_of
from pipeline.films.film import Pixels
from pipeline.films.region import Region

Line = NDArray[np.float64]

_TOE_HEIGHT = 0.2
_MARGIN = 0.25
_MAX_POINTS_A_SIDE = 6


def find_region(pixels_in_film_polarity: Pixels) -> Region | None:
    """A polygon round the bead and a margin of plate, or None if no bead stands out."""
    sketch = sketch_of(pixels_in_film_polarity)
    if sketch is None:
        return None
    bead = max(map(brightest_band, views_of(sketch)), key=lambda band: band.strength)
    if bead.strength < 2:
        return None
    top, bottom = _edges(bead)
    outline = np.vstack([_side(top, outward=-1), _side(bottom, outward=1)[::-1]])
    in_sketch = np.column_stack([outline, np.ones(len(outline))]) @ bead.view.to_sketch.T
    height, width = pixels_in_film_polarity.shape
    points = (in_sketch + 0.5) * [width / sketch.shape[1], height / sketch.shape[0]]
    return Region(tuple((round(x, 1), round(y, 1)) for x, y in points.tolist())).clipped(
        Box(0, 0, width, height)
    )


def _edges(band: Band) -> tuple[Line, Line]:
    """The rows of both sides at each station, margin included."""
    stations = np.flatnonzero(band.on_film)
    sections = band.view.sections
    offsets = np.arange(2 * band.half_width + 4)
    reaches = []
    for outward in (-1, 1):
        rows = (band.rows[stations] + outward * offsets[:, None]).clip(0, len(sections) - 1)
        profile = np.median(sections[rows, stations], axis=1)
        crest = int(profile[: band.half_width].argmax())
        slope = profile[crest:] - profile[crest:].min()
        reaches.append(crest + int(np.argmax(slope <= _TOE_HEIGHT * slope[0])))
    margin = _MARGIN * sum(reaches)
    centre = np.interp(np.arange(len(band.rows)), stations, band.rows[stations])
    return centre - reaches[0] - margin, centre + reaches[1] + margin


def _side(rows: Line, outward: int) -> Line:
    """A few (station, row) points whose line has all of `rows` on its inner side."""
    stations = np.arange(len(rows))
    knots = [0, len(rows) - 1]
    while True:
        excess = outward * (rows - np.interp(stations, knots, rows[knots]))
        if np.abs(excess).max() < 2.5 or len(knots) == _MAX_POINTS_A_SIDE:
            break
        knots = sorted([*knots, int(np.abs(excess).argmax())])
    points = np.column_stack([knots, rows[knots] + outward * excess.max()])
    points[[0, -1], 0] += [-1, 1]
    return points
