"""From the traced bead to a polygon that a user can drag."""

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films.bead import (
    STATION_PX,
    Band,
    View,
    angle_between,
    brightest_band,
    sketch_of,
    views_of,
)
from pipeline.films.film import Pixels
from pipeline.films.region import Region

Line = NDArray[np.float64]

_MIN_CONTRAST = 0.04
_FAINT_CONTRAST = 0.1
_TOE_HEIGHT = 0.2
"""The bead ends where its profile has fallen to this share of its height."""
_MARGIN = 0.25
"""Of the bead's width, on each side: undercut, overlap and toe cracks lie beside it."""
_MAX_POINTS_A_SIDE = 5
_TOLERANCE_PX = 2.5


def find_region(pixels_in_film_polarity: Pixels) -> Region | None:
    """A polygon round the bead and a margin of plate, or None if no one bead stands out."""
    sketch = sketch_of(pixels_in_film_polarity)
    if sketch is None:
        return None
    bead, *others = sorted(map(brightest_band, views_of(sketch)), key=lambda band: -band.strength)
    if not bead.is_bead(_MIN_CONTRAST) or _wanders(bead):
        return None
    if any(_is_crossing_weld(other, bead) for other in others):
        return None
    top, bottom = _edges(bead)
    if twin := _parallel_twin(bead, top, bottom):
        twin_top, twin_bottom = _edges(twin)
        top, bottom = np.minimum(top, twin_top), np.maximum(bottom, twin_bottom)

    height, width = pixels_in_film_polarity.shape
    outline = np.vstack([_side(top, outward=-1), _side(bottom, outward=1)[::-1]])
    points = (_in_sketch(outline, bead.view) + 0.5) * (width, height) / sketch.shape[::-1]
    region = Region(tuple(map(tuple, points.tolist()))).clipped(Box(0, 0, width, height))
    return region and Region(tuple((round(x, 1), round(y, 1)) for x, y in region.points))


def _in_sketch(points: Line, view: View) -> Line:
    return np.asarray(np.column_stack([points, np.ones(len(points))]) @ view.to_sketch.T)


def _course(band: Band) -> Line:
    """The band's row at every station, carried straight through flaws that break it."""
    stations = np.flatnonzero(band.clear)
    everywhere = np.arange(len(band.rows))
    if len(stations) < 4:
        return np.full(len(everywhere), np.median(band.rows[stations]))
    rows = band.rows[stations]
    first, second = np.triu_indices(len(stations), 1)
    slope = np.median((rows[second] - rows[first]) / (stations[second] - stations[first]))
    bends = np.pad(rows - slope * stations, 2, mode="reflect")
    bends = np.median(np.lib.stride_tricks.sliding_window_view(bends, 5), axis=1)
    return np.asarray(np.interp(everywhere, stations, bends) + slope * everywhere)


def _wanders(band: Band) -> bool:
    """A path through mottle is as crooked as it is wide. No welder's is."""
    stations = np.flatnonzero(band.clear)
    if len(stations) < 4:
        return True
    curve = np.polynomial.Polynomial.fit(stations, band.rows[stations], 2)
    return bool(np.std(band.rows[stations] - curve(stations)) > 0.6 * band.half_width)


def _is_crossing_weld(other: Band, bead: Band) -> bool:
    """At a T-joint, a region round either weld would hide the other's flaws."""
    strong_stations = np.count_nonzero(other.contrasts > 0.5 * bead.contrast)
    return bool(
        angle_between(other.view.angle_deg, bead.view.angle_deg) > 30
        and other.half_width > 0.5 * bead.half_width
        and strong_stations * STATION_PX > 5 * max(other.half_width, bead.half_width)
    )


def _parallel_twin(bead: Band, top: Line, bottom: Line) -> Band | None:
    """The far side of a pipe's weld, or the other half of a bead that a groove splits."""
    rows = np.arange(len(bead.view.sections))[:, None]
    twin = brightest_band(bead.view, hidden=(rows >= top) & (rows <= bottom))
    alike = twin.half_width < 2 * bead.half_width and twin.is_bead(0.35 * bead.contrast)
    return twin if alike and not _wanders(twin) else None


def _edges(band: Band) -> tuple[Line, Line]:
    """The rows of both sides at each station, margin included."""
    reaches = []
    for profile in band.slopes():
        crest = int(profile[: band.half_width].argmax())
        heights = profile[crest:] - profile[crest:].min()
        toe = crest + int(np.argmax(heights <= _TOE_HEIGHT * heights[0]))
        reaches.append(max(toe, band.half_width))
    # A faint band may be just the thickest pass of its bead.
    margin = _MARGIN * sum(reaches) * (1 if band.contrast > _FAINT_CONTRAST else 2.5)
    course = _course(band)
    return course - reaches[0] - margin, course + reaches[1] + margin


def _side(rows: Line, outward: int) -> Line:
    """A few (station, row) points whose line has all of `rows` on its inner side."""
    stations = np.arange(len(rows))
    knots = [0, len(rows) - 1]
    while True:
        excess = outward * (rows - np.interp(stations, knots, rows[knots]))
        if np.abs(excess).max() < _TOLERANCE_PX or len(knots) == _MAX_POINTS_A_SIDE:
            break
        knots = sorted([*knots, int(np.abs(excess).argmax())])
    points = np.column_stack([knots, rows[knots] + outward * excess.max()])
    points[[0, -1], 0] += [-1, 1]  # Stations are centres, so the film goes on past them.
    return points
