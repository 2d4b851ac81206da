"""Whether the defect in a box is dark or light.

Comparing the box with a ring around it isn't enough. A box round a slanted crack holds more bead
than its ring does, and would pass for white.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films.medians import median_background

WORKING_SIDE_PX = 24
MARGIN_SIDES = 2
DETAIL_SIDES = (0.2, 0.4)
LEAST_SIDE_WITH_DETAIL_PX = 12
"""In a smaller box, the detail is only grain."""


def looks_dark(pixels: NDArray[Any], box: Box) -> bool | None:
    """By the majority of three cues that ignore the bead's edges. None if there is no telling."""
    cues = _dark_cues(pixels, box)
    return None if cues is None else sum(cues) >= 2


def votes_dark(pixels: NDArray[Any], box: Box) -> bool | None:
    """The box's vote on its class's polarity. It abstains where `looks_dark` is mostly wrong."""
    cues = _dark_cues(pixels, box)
    if cues and min(box.width, box.height) < LEAST_SIDE_WITH_DETAIL_PX:
        return cues[0]
    # What looks light by only two cues of three is more often a dark defect than not.
    return None if cues is None or sum(cues) == 1 else sum(cues) >= 2


def _dark_cues(pixels: NDArray[Any], box: Box) -> list[bool] | None:
    side = max(min(box.width, box.height), 4)
    zoom, margin = min(1, WORKING_SIDE_PX / side), int(side * MARGIN_SIDES)
    left, top = max(int(box.x) - margin, 0), max(int(box.y) - margin, 0)
    patch = pixels[top : int(box.bottom) + margin, left : int(box.right) + margin]
    patch = cv2.resize(
        patch.astype(np.float32), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA
    )
    inner = box.shifted(-left, -top).scaled(zoom, zoom)
    inside = np.zeros(patch.shape, dtype=bool)
    inside[int(inner.y) : int(inner.bottom) + 1, int(inner.x) : int(inner.right) + 1] = True
    if inside.all() or not inside.any() or patch.min() == patch.max():
        return None
    patch = cv2.GaussianBlur(patch, (0, 0), 0.6)
    side *= zoom
    cues = [_is_below_median(patch, inside, _odd(MARGIN_SIDES * side))]
    cues += [_has_darker_detail(patch, inside, _odd(share * side)) for share in DETAIL_SIDES]
    return cues


def _odd(size_px: float) -> int:
    return max(3, int(size_px) | 1)


def _is_below_median(patch: NDArray[Any], inside: NDArray[np.bool_], size_px: int) -> bool:
    levels = np.floor((patch - patch.min()) * (255 / np.ptp(patch)))
    residual = levels.astype(float) - median_background(levels, size_px)
    return bool((residual[inside] ** 3).sum() < 0)


def _has_darker_detail(patch: NDArray[Any], inside: NDArray[np.bool_], size_px: int) -> bool:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size_px, size_px))
    details = (
        cv2.morphologyEx(patch, kind, disc) for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    dark, light = (np.percentile(d[inside], 97) - np.percentile(d[~inside], 99) for d in details)
    return bool(dark > light)
