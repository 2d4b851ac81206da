"""How far a defect stands out from the bead around it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box

LEAST_RING_PX = 4
MOST_RING_PX = 24
# A crack fills little of its box, so the core is the box's darkest or brightest tenth.
CORE_PERCENTILE = 10
MAD_TO_SIGMA = 1.4826


class Contrast(NamedTuple):
    """Grey differences between a box's core and the median of a ring around it."""

    darker_by: float
    brighter_by: float
    noise: float


def measure_contrast(pixels: NDArray[Any], box: Box) -> Contrast | None:
    """None when the box leaves no ring to compare with."""
    ring_px = int(np.clip(min(box.width, box.height) / 2, LEAST_RING_PX, MOST_RING_PX))
    left, top = math.floor(box.x), math.floor(box.y)
    right, bottom = math.ceil(box.right), math.ceil(box.bottom)
    outer_left, outer_top = max(left - ring_px, 0), max(top - ring_px, 0)
    patch = pixels[outer_top : bottom + ring_px, outer_left : right + ring_px]
    inside = np.zeros(patch.shape, dtype=bool)
    inside[top - outer_top : bottom - outer_top, left - outer_left : right - outer_left] = True
    ring, core = patch[~inside], patch[inside]
    if not ring.size or not core.size:
        return None
    background = float(np.median(ring))
    dark, bright = np.percentile(core, [CORE_PERCENTILE, 100 - CORE_PERCENTILE])
    noise = MAD_TO_SIGMA * float(np.median(np.abs(ring - background)))
    return Contrast(background - float(dark), float(bright) - background, noise)
