"""How far a defect stands out from the bead around it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box

LEAST_RING_PX = 4
MOST_RING_PX = 24
# A crack fills little of its box, so the core is the box's darkest or brightest twentieth.
CORE_PERCENTILE = 5
MAD_TO_SIGMA = 1.4826
# What rounding to whole grey levels adds. A ring cut flat by a threshold has no less.
LEAST_NOISE = 12**-0.5
LEVEL_FLOORS = (30, 15, 0)
MAX_PROFILE_POINTS = 256


class Contrast(NamedTuple):
    """The grey difference of a box's core from the median of a ring around it."""

    difference: float
    """Towards the defect's own polarity, and 0 if the core lies the other way."""
    noise: float

    @property
    def to_noise(self) -> float:
        return self.difference / self.noise

    @property
    def level(self) -> int:
        """The ship weld paper's level: 1 from 30 grey levels up, 2 from 15, and otherwise 3."""
        return next(n for n, floor in enumerate(LEVEL_FLOORS, 1) if self.difference >= floor)

    def is_weakened_from(self, film: "Contrast") -> bool:
        return self.to_noise < film.to_noise / 2

    def is_erased_from(self, film: "Contrast") -> bool:
        return self.difference < 1 <= film.difference


def _with_ring(pixels: NDArray[Any], box: Box) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The box and its ring, and which of their pixels are the box's."""
    ring_px = int(np.clip(min(box.width, box.height) / 2, LEAST_RING_PX, MOST_RING_PX))
    left, top = math.floor(box.x), math.floor(box.y)
    right, bottom = math.ceil(box.right), math.ceil(box.bottom)
    outer_left, outer_top = max(left - ring_px, 0), max(top - ring_px, 0)
    patch = np.asarray(pixels[outer_top : bottom + ring_px, outer_left : right + ring_px])
    inside = np.zeros(patch.shape, dtype=bool)
    inside[top - outer_top : bottom - outer_top, left - outer_left : right - outer_left] = True
    return patch, inside


def measure_contrast(pixels: NDArray[Any], box: Box, is_dark: bool) -> Contrast:
    """On one 8-bit channel. A box that leaves no ring has no contrast."""
    patch, inside = _with_ring(pixels, box)
    if inside.all() or not inside.any():
        return Contrast(0.0, LEAST_NOISE)
    level = _levelled(patch, ~inside)
    core = np.percentile(level[inside], CORE_PERCENTILE if is_dark else 100 - CORE_PERCENTILE)
    bead = np.median(level[~inside])
    # Rounded, so that the fit's last bits can't move a defect across a level's floor.
    difference = round(float(core - bead), 6) * (-1 if is_dark else 1)
    noise = MAD_TO_SIGMA * float(np.median(np.abs(level[~inside] - bead)))
    return Contrast(max(difference, 0.0), max(noise, LEAST_NOISE))


def _levelled(patch: NDArray[Any], ring: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Less the ring's slope: the bead's flank is neither noise nor a defect's contrast."""
    rows, columns = np.nonzero(ring)
    plane = np.column_stack([np.ones(len(rows)), rows, columns])
    _, down, across = np.linalg.lstsq(plane, patch[ring].astype(float), rcond=None)[0]
    slope = down * np.arange(patch.shape[0])[:, None] + across * np.arange(patch.shape[1])
    return np.asarray(patch - slope)


class Profile(NamedTuple):
    """Grey levels along a level or upright line."""

    is_upright: bool
    start_px: float
    end_px: float
    values: Sequence[float]


def profile_across(pixels: NDArray[Any], box: Box) -> Profile:
    """Across the box's short way and as far again on each side, averaged over its middle third."""
    is_upright = box.width > box.height
    if is_upright:
        pixels, box = pixels.T, Box(box.y, box.x, box.height, box.width)
    reach = max(box.width, 2 * LEAST_RING_PX)
    start, end = max(int(box.x - reach), 0), min(math.ceil(box.right + reach), pixels.shape[1])
    top = int(box.y + box.height / 3)
    values = pixels[top : max(top + 1, round(box.bottom - box.height / 3)), start:end].mean(axis=0)
    size = (min(len(values), MAX_PROFILE_POINTS), 1)
    values = cv2.resize(values[None], size, interpolation=cv2.INTER_AREA)[0]
    return Profile(is_upright, start, end, values.round(2).tolist())
