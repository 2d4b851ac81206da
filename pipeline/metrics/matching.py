"""The one matcher. It follows COCO: best score first, each taking the best label still free."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Detection, Label, areas, as_array, intersections, iou

UNMATCHED = -1
# Bounds memory however many boxes one film has.
PAIRS_AT_ONCE = 1_000_000


def match(
    labels: Sequence[Label], detections: Sequence[Detection], iou_thresholds: Sequence[float]
) -> NDArray[np.int64]:
    """For one film, the index of the label that each detection takes: thresholds × detections."""
    matches = np.full((len(iou_thresholds), len(detections)), UNMATCHED)
    pairs = _candidate_pairs(labels, detections, min(iou_thresholds))
    for row, threshold in zip(matches, iou_thresholds, strict=True) if pairs else ():
        label_of: dict[int, int] = {}
        taken: set[int] = set()
        for detection, label, overlap in pairs:
            if overlap >= threshold and detection not in label_of and label not in taken:
                label_of[detection] = label
                taken.add(label)
        row[list(label_of)] = list(label_of.values())
    return matches


def share_ignored(ignored: Sequence[Label], detections: Sequence[Detection]) -> NDArray[np.float64]:
    """The largest share of each detection that one ignored region of its class covers."""
    shares = np.zeros(len(detections))
    if ignored:
        boxes = as_array(detection.box for detection in detections)
        classes = np.array([detection.class_index for detection in detections])
        for region in ignored:
            covered = intersections(boxes, as_array([region.box])) / np.maximum(areas(boxes), 1e-12)
            shares = np.maximum(shares, covered * (classes == region.class_index))
    return shares


def _candidate_pairs(
    labels: Sequence[Label], detections: Sequence[Detection], least_iou: float
) -> list[tuple[int, int, float]]:
    """Overlapping (detection, label, IoU) of one class, in the order they get to choose."""
    if not labels or not detections:
        return []
    label_boxes = as_array(label.box for label in labels)
    label_classes = np.array([label.class_index for label in labels])
    boxes = as_array(detection.box for detection in detections)
    classes = np.array([detection.class_index for detection in detections])
    pairs: list[tuple[int, int, float]] = []
    step = max(1, PAIRS_AT_ONCE // len(labels))
    for start in range(0, len(detections), step):
        chunk = slice(start, start + step)
        overlaps = iou(boxes[chunk, None], label_boxes[None])
        rows, columns = np.nonzero(
            (overlaps >= least_iou) & (classes[chunk, None] == label_classes)
        )
        pairs += zip(
            (rows + start).tolist(), columns.tolist(), overlaps[rows, columns].tolist(), strict=True
        )
    # Ties fall as in pycocotools: the earlier detection, and the later label.
    pairs.sort(key=lambda pair: (-detections[pair[0]].score, pair[0], -pair[2], -pair[1]))
    return pairs
