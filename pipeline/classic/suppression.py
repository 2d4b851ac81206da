"""Keeps one box for each thing that several thresholds and scales have outlined."""

from collections.abc import Iterator

import numpy as np

from pipeline.boxes import Box, BoxArray, iou
from pipeline.classic.features import Table

MOST_OVERLAP = 0.2
LEAST_OVERLAP_TO_VOTE = 0.5
MOST_CONSIDERED = 5000


def best_of_each(boxes: BoxArray, scores: Table, least_score: float) -> Iterator[tuple[int, Box]]:
    """Best first, each candidate that no better one overlaps, with the mean box of its like."""
    left = np.argsort(-scores, kind="stable")[:MOST_CONSIDERED]
    left = left[scores[left] >= least_score]
    while len(left):
        overlaps = iou(boxes[left[0]], boxes[left])
        voters = left[overlaps >= LEAST_OVERLAP_TO_VOTE]
        votes = scores[voters].astype(float)
        yield int(left[0]), Box(*(votes @ boxes[voters] / votes.sum()).round(2).tolist())
        left = left[overlaps <= MOST_OVERLAP]
