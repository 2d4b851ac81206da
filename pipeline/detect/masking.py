"""Hides what a detector must not learn from: all outside the weld region, and ignored regions."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films import Region

FILL_SHRINK = 8


def hidden_pixels(
    shape: tuple[int, ...], region: Region | None, ignored: Sequence[Box], spared: Sequence[Box]
) -> NDArray[np.bool_]:
    """Labels inside an ignored region are spared. Nothing outside the weld region is."""
    hidden = np.zeros(shape[:2], np.uint8)
    for boxes, value in ((ignored, 1), (spared, 0)):
        for box in boxes:
            hidden[int(box.y) : int(np.ceil(box.bottom)), int(box.x) : int(np.ceil(box.right))] = (
                value
            )
    if region:
        corners = np.rint(region.points).astype(np.int32)
        hidden[cv2.fillPoly(np.zeros_like(hidden), [corners], 1) == 0] = 1
    return hidden.astype(bool)


def filled(pixels: NDArray[np.uint8], hidden: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Hidden pixels take on the blurred levels of the nearest shown ones, which makes no edge."""
    if hidden.all() or not hidden.any():
        return pixels
    height, width = hidden.shape
    size = (-(-width // FILL_SHRINK), -(-height // FILL_SHRINK))
    shown = (~hidden).astype(np.float32)
    weights = cv2.resize(shown, size, interpolation=cv2.INTER_AREA)
    sums = cv2.resize(pixels * ~hidden[..., None], size, interpolation=cv2.INTER_AREA)
    is_known = weights >= weights.max() / 2
    _, nearest = cv2.distanceTransformWithLabels(
        (~is_known).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    spread = (sums[is_known] / weights[is_known][:, None])[nearest - 1]
    coarse = cv2.GaussianBlur(spread.clip(0, 255).astype(np.uint8), (0, 0), 1)
    return np.where(hidden[..., None], cv2.resize(coarse, (width, height)), pixels)
