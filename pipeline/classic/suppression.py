"""Keeps one box for each thing that several thresholds and scales have outlined."""

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import BoxArray, iou

MOST_OVERLAP = 0.2
MOST_KEPT = 2000


def best_of_each(boxes: BoxArray, scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """The indices, best first, of the boxes that no better one overlaps."""
    left = np.argsort(-scores, kind="stable")
    kept: list[int] = []
    while len(left) and len(kept) < MOST_KEPT:
        kept.append(left[0])
        left = left[1:][iou(boxes[left[0]], boxes[left[1:]]) <= MOST_OVERLAP]
    return np.array(kept, np.intp)
