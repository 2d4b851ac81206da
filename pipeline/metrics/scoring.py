"""Average precision on whole films, with no cap on the number of detections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Detection, Label
from pipeline.metrics.matching import UNMATCHED, match

IOU_THRESHOLDS: list[float] = np.linspace(0.5, 0.95, 10).tolist()
RECALL_STEPS = np.linspace(0.0, 1.0, 101)


@dataclass(frozen=True)
class ClassScores:
    """Every figure is None for a class with no labels: nothing could be found or missed."""

    labels: int
    detections: int
    ap50: float | None = None
    ap50_95: float | None = None
    ap50_all_points: float | None = None
    precision_curve: list[float] | None = None
    """Interpolated precision at IoU 0.5, for recall 0, 0.01, ... 1."""


@dataclass(frozen=True)
class Scores:
    """Means are over the classes that have labels."""

    map50: float | None
    map50_95: float | None
    classes: dict[str, ClassScores]


def score(
    class_names: Sequence[str], films: Iterable[tuple[Sequence[Label], Sequence[Detection]]]
) -> Scores:
    """Scores each film's detections against its labels."""
    label_counts: Counter[int] = Counter()
    all_detections: list[Detection] = []
    film_hits = [np.zeros((len(IOU_THRESHOLDS), 0), dtype=bool)]
    for labels, detections in films:
        label_counts.update(label.class_index for label in labels)
        all_detections += detections
        film_hits.append(match(labels, detections, IOU_THRESHOLDS) != UNMATCHED)

    ranking = np.argsort([-detection.score for detection in all_detections], kind="stable")
    hits = np.hstack(film_hits)[:, ranking]
    ranked_classes = np.array([detection.class_index for detection in all_detections])[ranking]
    classes = {
        name: _score_class(hits[:, ranked_classes == index], label_counts[index])
        for index, name in enumerate(class_names)
    }
    return Scores(
        map50=_mean([scores.ap50 for scores in classes.values()]),
        map50_95=_mean([scores.ap50_95 for scores in classes.values()]),
        classes=classes,
    )


def _score_class(ranked_hits: NDArray[np.bool_], label_count: int) -> ClassScores:
    detection_count = ranked_hits.shape[1]
    if label_count == 0:
        return ClassScores(labels=0, detections=detection_count)
    found = np.cumsum(ranked_hits, axis=1)
    precision = found / np.arange(1, detection_count + 1)
    envelope = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    # The appended zero is the precision at recalls that were never reached.
    curves = np.array(
        [
            np.append(best, 0.0)[np.searchsorted(recall, RECALL_STEPS)]
            for best, recall in zip(envelope, found / label_count, strict=True)
        ]
    )
    return ClassScores(
        labels=label_count,
        detections=detection_count,
        ap50=float(curves[0].mean()),
        ap50_95=float(curves.mean()),
        ap50_all_points=float(envelope[0, ranked_hits[0]].sum() / label_count),
        precision_curve=curves[0].tolist(),
    )


def _mean(figures: Sequence[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known else None
