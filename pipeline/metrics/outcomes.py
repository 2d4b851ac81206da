"""What became of each label and detection on a film, by the strict rule and by a lenient one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Detection, Label, areas, as_array, intersections
from pipeline.metrics.matching import UNMATCHED, match, share_ignored
from pipeline.metrics.scoring import ScoredFilm

STRICT_IOU = 0.5
# Or one box over the whole bead would hit everything.
MOST_TIMES_LARGER = 25
LEAST_SHARED = 0.25


class Case(NamedTuple):
    """A label, a detection, or the two paired, by their indexes on their film."""

    label: int | None
    detection: int | None


@dataclass(frozen=True)
class FilmOutcomes:
    film: ScoredFilm
    joined: Sequence[int] = ()
    """The detections that are lines, each of which may have been labelled in pieces."""

    @property
    def is_sound(self) -> bool:
        """A region that was left unjudged may hold a defect, and no call in it counts."""
        return not (self.film.labels or self.film.ignored)

    @cached_property
    def _is_ignored(self) -> list[bool]:
        shares = share_ignored(self.film.ignored, self.film.detections)
        return list((shares >= STRICT_IOU).tolist())

    @cached_property
    def _taken_in_class(self) -> list[int]:
        """Better scores choose first, so this holds whatever the threshold."""
        return list(match(self.film.labels, self.film.detections, [STRICT_IOU])[0].tolist())

    def strict(self, threshold: float) -> list[Case]:
        """Pairs as AP50 does, and then what is left across classes."""
        labels, detections = self.film.labels, self.film.detections
        taken = {
            i: t for i, t in enumerate(self._taken_in_class) if detections[i].score >= threshold
        }
        free_labels = sorted(set(range(len(labels))) - set(taken.values()))
        free = [index for index, label in taken.items() if label == UNMATCHED]
        across = match(
            [Label(labels[index].box, 0) for index in free_labels],
            [detections[index]._replace(class_index=0) for index in free],
            [STRICT_IOU],
        )[0].tolist()
        taken |= {i: free_labels[t] for i, t in zip(free, across, strict=True) if t != UNMATCHED}
        return [
            *(Case(label, index) for index, label in taken.items() if label != UNMATCHED),
            *(Case(label, None) for label in sorted(set(free_labels) - set(taken.values()))),
            *(Case(None, i) for i in free if taken[i] == UNMATCHED and not self._is_ignored[i]),
        ]

    @cached_property
    def _touches(self) -> tuple[list[list[int]], list[int]]:
        return _touches(self.film.labels, self.film.detections, self.joined)

    @property
    def touching(self) -> list[list[int]]:
        """For each label, the detections of any class that land on it, best first."""
        return self._touches[0]

    @property
    def best_touching(self) -> list[int | None]:
        return [own[0] if own else None for own in self.touching]

    @property
    def astray(self) -> list[int]:
        """The detections that land on no label."""
        return [index for index in self._touches[1] if not self._is_ignored[index]]

    def lenient(self, threshold: float) -> list[Case]:
        """The inspector's view: a defect is hit if any box draws the eye to it."""
        scores = [detection.score for detection in self.film.detections]
        return [
            Case(label, best if best is not None and scores[best] >= threshold else None)
            for label, best in enumerate(self.best_touching)
        ] + [Case(None, index) for index in self.astray if scores[index] >= threshold]


def _touches(
    labels: Sequence[Label], detections: Sequence[Detection], joined: Sequence[int]
) -> tuple[list[list[int]], list[int]]:
    """A box lands on a label if they share a quarter of the smaller, and it isn't far larger.

    A joined box is measured against all the labels of that class which it covers.
    """
    boxes = as_array(detection.box for detection in detections)
    scores, sizes = np.array([detection.score for detection in detections]), areas(boxes)
    is_astray = np.ones(len(detections), bool)
    touching: list[list[int]] = []
    lines = np.array(joined, int)

    def covering(label: Label) -> NDArray[np.bool_]:
        shared = intersections(as_array([label.box]), boxes)
        return np.asarray(
            (shared > 0) & (shared >= LEAST_SHARED * np.minimum(sizes, label.box.area))
        )

    covered = {label.class_index: np.zeros(len(detections)) for label in labels}
    for label in labels if joined else ():
        covered[label.class_index][lines] += label.box.area * covering(label)[lines]
    for label in labels:
        labelled = np.maximum(covered[label.class_index], label.box.area)
        landing = np.flatnonzero(covering(label) & (sizes <= MOST_TIMES_LARGER * labelled))
        is_astray[landing] = False
        touching.append(landing[np.argsort(-scores[landing], kind="stable")].tolist())
    return touching, np.flatnonzero(is_astray).tolist()
