"""Average precision on whole films, with no cap on the number of detections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box, Detection, Label
from pipeline.metrics.matching import UNMATCHED, match, share_ignored

IOU_THRESHOLDS: list[float] = np.linspace(0.5, 0.95, 10).tolist()
RECALL_STEPS = np.linspace(0.0, 1.0, 101)


class ScoredFilm(NamedTuple):
    labels: Sequence[Label]
    detections: Sequence[Detection]
    ignored: Sequence[Label] = ()
    """Regions in which a detection that matches no label counts neither way (COCO's crowds)."""

    @classmethod
    def ignoring(
        cls,
        labels: Sequence[Label],
        detections: Sequence[Detection],
        regions: Sequence[Box],
        class_count: int,
    ) -> "ScoredFilm":
        """With regions that are ignored for every class."""
        ignored = [Label(box, index) for box in regions for index in range(class_count)]
        return cls(labels, detections, ignored)


Film = ScoredFilm | tuple[Sequence[Label], Sequence[Detection]]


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


@dataclass(frozen=True)
class Ranking:
    """Every detection, best score first, and what it matched."""

    label_counts: NDArray[np.int64]
    """Films × classes."""
    films: NDArray[np.int64]
    classes: NDArray[np.int64]
    confidences: NDArray[np.float64]
    hits: NDArray[np.bool_]
    """IoU thresholds × detections, as is `counted`."""
    counted: NDArray[np.bool_]

    def scores(self, class_names: Sequence[str]) -> Scores:
        classes = {}
        for index, name in enumerate(class_names):
            own, label_count = self.classes == index, int(self.label_counts[:, index].sum())
            classes[name] = _score_class(self.hits[:, own], self.counted[:, own], label_count)
        return Scores(
            map50=_mean([scores.ap50 for scores in classes.values()]),
            map50_95=_mean([scores.ap50_95 for scores in classes.values()]),
            classes=classes,
        )


def rank(class_count: int, films: Iterable[Film]) -> Ranking:
    label_counts, lengths = [], []
    detections: list[Detection] = []
    film_hits = [np.zeros((len(IOU_THRESHOLDS), 0), dtype=bool)]
    film_shares = [np.zeros(0)]
    for film in (ScoredFilm(*film) for film in films):
        counts = Counter(label.class_index for label in film.labels)
        label_counts.append([counts[index] for index in range(class_count)])
        detections += film.detections
        lengths.append(len(film.detections))
        film_hits.append(match(film.labels, film.detections, IOU_THRESHOLDS) != UNMATCHED)
        film_shares.append(share_ignored(film.ignored, film.detections))
    confidences = np.array([detection.score for detection in detections], float)
    order = np.argsort(-confidences, kind="stable")
    hits = np.hstack(film_hits)[:, order]
    return Ranking(
        label_counts=np.array(label_counts, np.int64).reshape(-1, class_count),
        films=np.repeat(np.arange(len(lengths)), np.array(lengths, int))[order],
        classes=np.array([detection.class_index for detection in detections], np.int64)[order],
        confidences=confidences[order],
        hits=hits,
        counted=hits | (np.concatenate(film_shares)[order] < np.array(IOU_THRESHOLDS)[:, None]),
    )


def score(class_names: Sequence[str], films: Iterable[Film]) -> Scores:
    """Scores each film's detections against its labels."""
    return rank(max(len(class_names), 1), films).scores(class_names)


def _score_class(
    hits: NDArray[np.bool_], counted: NDArray[np.bool_], label_count: int
) -> ClassScores:
    """Both arrays are IoU thresholds × the class's detections, best score first."""
    if label_count == 0:
        return ClassScores(labels=0, detections=hits.shape[1])
    curves = np.array(
        [_precision_curve(row[keep], label_count) for row, keep in zip(hits, counted, strict=True)]
    )
    hits_at_half = hits[0, counted[0]]
    return ClassScores(
        labels=label_count,
        detections=hits.shape[1],
        ap50=float(curves[0].mean()),
        ap50_95=float(curves.mean()),
        ap50_all_points=float(_best_precision(hits_at_half)[hits_at_half].sum() / label_count),
        precision_curve=curves[0].tolist(),
    )


def _best_precision(ranked_hits: NDArray[np.bool_]) -> NDArray[np.float64]:
    """At each rank, the highest precision at that rank or a later one."""
    precision = np.cumsum(ranked_hits) / np.arange(1, len(ranked_hits) + 1)
    return np.maximum.accumulate(precision[::-1])[::-1]


def _precision_curve(ranked_hits: NDArray[np.bool_], label_count: int) -> NDArray[np.float64]:
    recall = np.cumsum(ranked_hits) / label_count
    # The appended zero is the precision at recalls that were never reached.
    return np.append(_best_precision(ranked_hits), 0.0)[np.searchsorted(recall, RECALL_STEPS)]


def _mean(figures: Sequence[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known else None
