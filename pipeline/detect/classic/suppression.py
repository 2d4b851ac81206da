"""Keeps one box for each thing that several thresholds and scales have outlined."""

from collections.abc import Iterator

import numpy as np

from pipeline.boxes import Box, BoxArray
from pipeline.detect.classic.features import Table
from pipeline.detect.suppression import Suppression

MOST_OVERLAP = 0.2
SUPPRESSION = Suppression(
    beats=lambda better, worse, overlaps: overlaps > MOST_OVERLAP,
    # No box further away overlaps by more than that.
    reach=(1 / MOST_OVERLAP - 1) / 2,
    voting_iou=0.5,
)


def best_of_each(boxes: BoxArray, scores: Table, least_score: float) -> Iterator[tuple[int, Box]]:
    """Best first, each candidate that no better one overlaps, with the mean box of its like."""
    considered = np.flatnonzero(scores >= least_score)
    ranking = considered[np.argsort(-scores[considered], kind="stable")]
    for best, others in SUPPRESSION.survivors(boxes[ranking]):
        voters = ranking[np.append(others, best)]
        votes = scores[voters].astype(float)
        yield int(ranking[best]), Box(*(votes @ boxes[voters] / votes.sum()).round(2).tolist())
