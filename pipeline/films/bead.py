"""Traces the weld bead: a long band that is thicker than the plate on both of its sides.

The film is reduced, turned so that a likely direction runs left to right, and cut into stations.
Each station's median cross-section loses letters, wires and pores. The bead is then the smooth
path through the stations along which a band stands out most from both flanks.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.films.film import Pixels
from pipeline.films.pyramids import shrink
from pipeline.films.windowing import measure_window

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

_SKETCH_PIXELS = 40_000
_SAMPLE_PIXELS = 2_000_000
_MIN_SKETCH_SIDE_PX = 16
STATION_PX = 10
_MAX_STEP_PX = 3
_BAND_WIDTHS = 10
_MAX_DIRECTIONS = 3
_MIN_BEAD_HALF_WIDTH_PX = 3


@dataclass(frozen=True)
class View:
    """A sketch turned so that one direction runs left to right."""

    angle_deg: float
    sections: Floats
    """Rows across that direction, by stations along it."""
    on_film: NDArray[np.bool_]
    to_sketch: NDArray[np.float64]
    """The affine map from (station, row) to the sketch's (x, y), with pixel centres whole."""

    @property
    def breadth(self) -> int:
        return int(self.on_film.sum(axis=0).max())


@dataclass(frozen=True)
class Band:
    """A bright band through a view."""

    view: View
    rows: Rows
    """Of its centre, at each station."""
    half_width: int
    contrasts: Floats
    """Above the brighter flank, at each station; 0 off the film."""

    @property
    def strength(self) -> float:
        return float(_merit(self.contrasts).sum())

    @property
    def on_film(self) -> NDArray[np.bool_]:
        return self.view.on_film[self.rows, np.arange(len(self.rows))]

    @property
    def contrast(self) -> float:
        return float(np.median(self.contrasts[self.on_film])) if self.on_film.any() else 0.0

    @property
    def clear(self) -> NDArray[np.bool_]:
        """The stations where it shows well. At the others, its path is little more than a guess."""
        return self.on_film & (self.contrasts >= 0.6 * self.contrast)

    def slopes(self, half_widths: int = 2) -> list[Floats]:
        """Its typical profile from the centre outwards, on each side, up to the film's edge."""
        stations = np.flatnonzero(self.clear)
        offsets = np.arange(half_widths * self.half_width + 4)[:, None]
        profiles = []
        for outward in (-1, 1):
            wanted = self.rows[stations] + outward * offsets
            rows = wanted.clip(0, len(self.view.sections) - 1)
            seen = (rows == wanted) & self.view.on_film[rows, stations]
            profile = np.median(self.view.sections[rows, stations], axis=1)
            profiles.append(profile[seen.mean(axis=1) >= 0.5])
        return profiles

    def toe_count(self) -> int:
        """On how many sides it levels off into plate, which uneven exposure never does."""
        run = max(2, self.half_width // 5)
        falls = [profile[:-run] - profile[run:] for profile in self.slopes() if len(profile) > run]
        return sum(bool(fall[-1] < 0.6 * fall.max()) for fall in falls)

    def rebound(self) -> float:
        """How far, as a share of its height, the picture rises again beyond it on either side.

        The plate between two beads, or between a bead and a row of letters, is a band too.
        """
        shares = [
            (profile - np.minimum.accumulate(profile))[self.half_width :].max() / np.ptp(profile)
            for profile in self.slopes(half_widths=4)
            if len(profile) > self.half_width and np.ptp(profile)
        ]
        return float(max(shares, default=0))

    def is_bead(self, min_contrast: float) -> bool:
        """Cracks and wires are too thin to be one. One toe is enough: the other may be cut off."""
        wide_enough = self.half_width >= _MIN_BEAD_HALF_WIDTH_PX
        return wide_enough and self.contrast > min_contrast and self.toe_count() > 0


def sketch_of(pixels: Pixels, pixel_count: int = _SKETCH_PIXELS) -> Floats | None:
    """A small copy with levels from 0 to 1, or None if the film is too small to hold a bead."""
    step = math.ceil(math.sqrt(pixels.size / _SAMPLE_PIXELS))
    sample = pixels[::step, ::step]
    low, high = measure_window(pixels)
    sketch = shrink(
        (sample.clip(low, high) - low).astype(np.float32), math.sqrt(pixel_count / sample.size)
    )
    if min(sketch.shape) < _MIN_SKETCH_SIDE_PX:
        return None
    return np.asarray(sketch / (high - low), np.float32)


def views_of(sketch: Floats) -> list[View]:
    return [_view(sketch, angle_deg) for angle_deg in _likely_directions(sketch)]


def brightest_band(
    view: View, hidden: NDArray[np.bool_] | None = None, below_half_width: float = math.inf
) -> Band:
    """The strongest band whose centre keeps out of `hidden`."""
    row_count, breadth = len(view.sections), view.breadth
    half_widths = np.unique(
        np.geomspace(1.5, max(0.4 * breadth, 2), _BAND_WIDTHS).round().astype(int)
    )
    half_widths = half_widths[half_widths < below_half_width]
    contrasts = np.stack([_band_contrast(view.sections, half) for half in half_widths])
    contrasts *= view.on_film if hidden is None else view.on_film & ~hidden
    # The thinnest bands are more often cracks, and the broadest uneven exposure.
    contrasts[(half_widths < _MIN_BEAD_HALF_WIDTH_PX) | (half_widths > 0.35 * breadth)] /= 3
    merits = _merit(contrasts).transpose(2, 0, 1)

    steps = np.arange(-_MAX_STEP_PX, _MAX_STEP_PX + 1)
    step_costs = (0.004 * steps**2).astype(np.float32)
    before = (np.arange(row_count) + steps[:, None]).clip(0, row_count - 1)
    totals = [merits[0]]
    for merit in merits[1:]:
        totals.append(merit + (totals[-1][:, before] - step_costs[:, None]).max(axis=1))

    width, row = np.unravel_index(totals[-1].argmax(), totals[-1].shape)
    path = [row]
    for total in totals[-2::-1]:
        options = before[:, path[-1]]
        path.append(options[(total[width, options] - step_costs).argmax()])
    rows = np.array(path[::-1], np.intp)
    return Band(view, rows, int(half_widths[width]), contrasts[width, rows, np.arange(len(rows))])


def _merit(contrasts: Floats) -> Floats:
    """The root lets a long faint band beat a short glaring one, such as a row of lead letters."""
    return np.sqrt(contrasts)


def _band_contrast(sections: Floats, half_width: int) -> Floats:
    """How far a band centred on each row rises above the brighter of its flanks.

    Plate is level, so a fall that goes on beyond a flank is uneven exposure, and is taken off.
    """
    flank_half = max(1, half_width // 3)
    near = half_width + flank_half + 1
    far = near + half_width
    padded = np.pad(sections, ((far, far), (0, 0)), mode="edge")
    inside = cv2.blur(padded, (1, 2 * half_width + 1))[far:-far]
    blurred = cv2.blur(padded, (1, 2 * flank_half + 1))
    above, below, far_above, far_below = (
        blurred[far + offset :][: len(sections)] for offset in (-near, near, -far, far)
    )
    dome = np.minimum(above - far_above, below - far_below).clip(0)
    return np.asarray((inside - np.maximum(above, below) - dome).clip(0), np.float32)


def _likely_directions(sketch: Floats) -> list[float]:
    """The directions in which most edges run, and the film's long axis."""
    smooth = cv2.GaussianBlur(sketch, (0, 0), 1.5)
    dx, dy = cv2.Scharr(smooth, -1, 1, 0), cv2.Scharr(smooth, -1, 0, 1)
    degrees = np.rint(np.degrees(np.arctan2(dy, dx)) + 90).astype(int) % 180
    counts = np.bincount(degrees.ravel(), (dx**2 + dy**2).ravel(), 180)
    votes = np.convolve(np.tile(counts, 3), np.hanning(11), "same")[180:360]
    is_peak = (votes > np.roll(votes, 1)) & (votes >= np.roll(votes, -1))
    peaks = [int(at) for at in np.argsort(-votes) if is_peak[at] and votes[at] > votes.max() / 10]
    long_axis = 0 if sketch.shape[1] >= sketch.shape[0] else 90
    directions: list[float] = []
    for angle_deg in (*peaks[:_MAX_DIRECTIONS], long_axis):
        if all(angle_between(angle_deg, other) > 12 for other in directions):
            directions.append(angle_deg)
    return directions


def angle_between(first_deg: float, second_deg: float) -> float:
    return abs((first_deg - second_deg + 90) % 180 - 90)


def _view(sketch: Floats, angle_deg: float) -> View:
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    axes = np.array([[cos, -sin], [sin, cos]])
    size = np.array(sketch.shape[::-1])
    length, breadth = np.abs(axes.T) @ size
    stations, rows = max(2, round(length / STATION_PX)), round(breadth)
    columns = stations * STATION_PX
    axes[:, 0] *= length / columns
    origin = (size - 1) / 2 - axes @ [(columns - 1) / 2, (rows - 1) / 2]
    turned = cv2.warpAffine(
        sketch,
        np.column_stack([axes, origin]),
        (columns, rows),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    ranked = np.sort(turned.reshape(rows, stations, STATION_PX), axis=2)
    sections = ranked[..., STATION_PX // 2 - 1 : STATION_PX // 2 + 1].mean(axis=2)

    origin += axes[:, 0] * (STATION_PX - 1) / 2
    to_sketch = np.column_stack([axes * [STATION_PX, 1], origin])
    grid = np.dstack(np.meshgrid(np.arange(stations), np.arange(rows), [1]))
    centres = grid @ to_sketch.T
    on_film = ((centres >= -0.5) & (centres <= size - 0.5)).all(axis=2)
    return View(angle_deg, sections, on_film, to_sketch)
