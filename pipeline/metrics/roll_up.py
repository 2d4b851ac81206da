"""Folds fine classes into black and white."""

from collections.abc import Mapping, Sequence

import numpy as np

from pipeline.boxes import Detection, Label, as_array, iou
from pipeline.metrics.scoring import ScoredFilm

COLOURS = ("black", "white")
SAME_DEFECT_IOU = 0.5


def rolled_up(film: ScoredFilm, polarities: Sequence[str]) -> ScoredFilm:
    """Classes of unknown polarity are left out, and their labels become regions to ignore."""
    colours = {index: COLOURS.index(own) for index, own in enumerate(polarities) if own in COLOURS}
    unknown = [label for label in film.labels if label.class_index not in colours]
    regions = dict.fromkeys(label.box for label in (*film.ignored, *unknown))
    return ScoredFilm.ignoring(
        [Label(box, colours[index]) for box, index in film.labels if index in colours],
        in_other_classes(film.detections, colours),
        list(regions),
        len(COLOURS),
    )


def in_other_classes(
    detections: Sequence[Detection], indexes: Mapping[int, int]
) -> list[Detection]:
    """Classes with no new index are dropped. Those that share one call each defect once."""
    known = [each for each in detections if each.class_index in indexes]
    kept = one_class_each(known, [indexes[each.class_index] for each in known])
    return [each._replace(class_index=indexes[each.class_index]) for each in kept]


def one_class_each(detections: Sequence[Detection], groups: Sequence[int]) -> list[Detection]:
    """Where a model calls one defect by several classes of a group, keeps its best call."""
    classes, group_of = np.array([each.class_index for each in detections]), np.array(groups)
    if len(set(zip(groups, classes.tolist(), strict=True))) == len(set(groups)):
        return list(detections)
    boxes = as_array(each.box for each in detections)
    is_dropped = np.zeros(len(detections), bool)
    kept = []
    for index in np.argsort([-each.score for each in detections], kind="stable").tolist():
        if not is_dropped[index]:
            kept.append(detections[index])
            rivals = (classes != classes[index]) & (group_of == group_of[index])
            is_dropped |= rivals & (iou(boxes[index], boxes) >= SAME_DEFECT_IOU)
    return kept
