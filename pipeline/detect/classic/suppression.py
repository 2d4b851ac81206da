"""Keeps one box for each thing that several thresholds and scales have outlined."""

from collections.abc import Iterator

import numpy as np

from pipeline.boxes import Box, BoxArray, iou
from pipeline.detect.classic.features import Table

MOST_OVERLAP = 0.2
LEAST_OVERLAP_TO_VOTE = 0.5
# A box that overlaps another by more than that has its centre within this many of its widths.
REACH_IN_WIDTHS = (1 + 1 / MOST_OVERLAP) / 2


def best_of_each(boxes: BoxArray, scores: Table, least_score: float) -> Iterator[tuple[int, Box]]:
    """Best first, each candidate that no better one overlaps, with the mean box of its like."""
    considered = np.flatnonzero(scores >= least_score)
    centres = boxes[considered, 0] + boxes[considered, 2] / 2
    by_place = np.argsort(centres)
    places, indices = centres[by_place], considered[by_place]
    is_left = np.ones(len(boxes), bool)
    for best in considered[np.argsort(-scores[considered], kind="stable")].tolist():
        if not is_left[best]:
            continue
        x, _, width, _ = boxes[best].tolist()
        reach = REACH_IN_WIDTHS * width
        near = indices[slice(*places.searchsorted([x + width / 2 - reach, x + width / 2 + reach]))]
        near = near[is_left[near]]
        overlaps = iou(boxes[best], boxes[near])
        voters = near[overlaps >= LEAST_OVERLAP_TO_VOTE]
        votes = scores[voters].astype(float)
        yield best, Box(*(votes @ boxes[voters] / votes.sum()).round(2).tolist())
        is_left[near[overlaps > MOST_OVERLAP]] = False
