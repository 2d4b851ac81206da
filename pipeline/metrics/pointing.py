"""A tight box round the defect that someone points at."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films.medians import median_background

# Each scale sees the same number of working pixels, so large defects cost no more than small.
SHRINK_FACTORS = (1, 2, 4)
REACH_PX = 128
BACKGROUND_PX = 31
LONGEST_PX, THICKEST_PX = 160, 30
AIM_PX = 3
SMOOTHING_PX = 1.0
EDGE_SHARE = 0.3
LEAST_PEAK_TO_NOISE = 2.5
LEAST_EDGE_TO_NOISE = 1.0
# Something this thick bends the median, so the next scale sees it better.
THICK_PX = 16


class Proposal(NamedTuple):
    box: Box
    is_dark: bool


def propose_box(pixels: NDArray[Any], x: float, y: float) -> Proposal | None:
    """None if nothing there stands out from the grain."""
    best = None
    for factor in SHRINK_FACTORS:
        found = _at_scale(pixels, int(x), int(y), factor)
        if found and (best is None or found.is_dark == best.is_dark):
            best = found
        if best and min(best.box.width, best.box.height) < THICK_PX * factor:
            break
    return best


def _at_scale(pixels: NDArray[Any], x: int, y: int, factor: int) -> Proposal | None:
    reach = REACH_PX * factor
    left, top = max(x - reach, 0), max(y - reach, 0)
    patch = np.asarray(pixels[top : y + reach, left : x + reach], np.float32)
    if min(patch.shape) < 4 * factor or patch.min() == patch.max():
        return None
    shrunk = cv2.resize(patch, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    patch = np.asarray(shrunk, np.float32)
    residual = cv2.GaussianBlur(patch, (0, 0), SMOOTHING_PX) - _background(patch)
    column = min((x - left) // factor, patch.shape[1] - 1)
    row = min((y - top) // factor, patch.shape[0] - 1)
    noise = max(1.4826 * float(np.median(np.abs(_around(residual, row, column, 40)))), 1e-3)
    aim = _around(residual, row, column, AIM_PX)
    is_dark = bool(-aim.min() > aim.max())
    depth = -residual if is_dark else residual
    peak = float(np.abs(aim).max())
    if peak < LEAST_PEAK_TO_NOISE * noise:
        return None
    marked = (depth > max(EDGE_SHARE * peak, LEAST_EDGE_TO_NOISE * noise)).astype(np.uint8)
    _, patches, stats, _ = cv2.connectedComponentsWithStats(marked, connectivity=8)
    own = _around(patches, row, column, AIM_PX).flat[np.abs(aim).argmax()]
    box = Box(*stats[own, :4].tolist())
    # What is this large is the bead's own shape, or needs the next scale.
    if max(box.width, box.height) > LONGEST_PX or min(box.width, box.height) > THICKEST_PX:
        return None
    box = box.scaled(factor, factor).shifted(left, top)
    inside = box.clipped(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    return Proposal(inside, is_dark) if inside else None


def _around(values: NDArray[Any], row: int, column: int, reach: int) -> NDArray[Any]:
    return values[
        max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
    ]


def _background(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    """A median keeps the bead's edges out of the residual."""
    low, span = float(patch.min()), max(float(np.ptp(patch)), 1e-6)
    median = median_background((patch - low) * (255 / span), BACKGROUND_PX)
    smooth = cv2.GaussianBlur(median, (0, 0), 2)
    return np.asarray(smooth * (span / 255) + low, np.float32)
