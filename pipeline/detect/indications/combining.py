"""Weighs a model's detections against the segmenter's outlines, and ranks what results.

The model knows the team's classes and how the team draws boxes. The segmenter knows cracks, markers
and sound welds of many kinds, which a few labelled films can't teach.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box, Detection
from pipeline.detect import segmenter
from pipeline.detect.indications.classes import OUTLINED_KINDS, indication_classes, is_unoutlined
from pipeline.detect.indications.indication import Indication
from pipeline.detect.segmenter import Maps, Outline
from pipeline.detect.segmenter.search import MARKER_PROBABILITY, STRIDES
from pipeline.films import Region
from pipeline.kinds import KINDS, class_for, is_planar
from pipeline.metrics import one_class_each
from pipeline.metrics.shape import MOST_ROUND_ASPECT

LEAST_DETECTION_SCORE = 0.02
LEAST_SCORE = 0.05
# What each of the two can reach alone. Together they reach further.
SEGMENTER_TRUST = 0.9
MODEL_TRUST = 0.8
UNSEEN_SMALL_TRUST = 0.35
"""In the model's call of a small defect, where the segmenter sees none."""
SURE_SCORES = (0.5, 0.85)
"""A model's calls on grain score less. One that is this sure is never silenced."""
LARGE_MM = (1.5, 4)
"""From this breadth a defect may be one of shape, which only the model knows."""
# A model that is this sure names and boxes a defect, as the team would.
LEAST_TO_NAME = 0.35
LEAST_COVERED_SHARE = 0.75
"""Of an outline's length. A shorter box shows only a part of the defect."""
LEAST_SPANNED_SHARE = 0.4
# A sure call of something short and of another class, such as tungsten in a lack of penetration,
# is a defect of its own, and no piece of the outline that it lies on.
LEAST_TO_STAND_APART = 0.7
MOST_APART_SHARE = 0.25
LONGEST_STROKE_MM = 10
MOST_WANDERING_MM = 0.2
SMALL_MM, LONG_MM = 0.5, 20
SMALL_WEIGHT = 0.55


def combined(
    maps: Maps, region: Region | None, detections: Sequence[Detection], class_names: Sequence[str]
) -> list[Indication]:
    """Best first, specks included."""
    outlines = [each for each in segmenter.outlines_in(maps) if not _is_of_marker(each, maps)]
    numbers = np.zeros(maps.defect.shape, np.int32)
    for number, outline in enumerate(outlines, 1):
        numbers[outline.points[:, 1], outline.points[:, 0]] = number
    agreeing: dict[int, list[Detection]] = defaultdict(list)
    for detection in _on_weld(detections, maps, region):
        agreeing[_outline_under(detection.box, numbers, maps)].append(detection)
    ranker = _Ranker(maps, region, class_names)
    found = [ranker.of_detection(each) for each in agreeing[0] if not _on_marker(each.box, maps)]
    for number, outline in enumerate(outlines, 1):
        found += ranker.at_outline(outline, agreeing[number])
    return sorted((each for each in found if each.score >= LEAST_SCORE), key=lambda i: -i.score)


def _on_weld(detections: Iterable[Detection], maps: Maps, region: Region | None) -> list[Detection]:
    """Best first. A defect that is called by two classes counts once."""
    kept = [
        each
        for each in sorted(detections, key=lambda each: -each.score)
        if each.score >= LEAST_DETECTION_SCORE
        and each.box.clipped(maps.window)
        and (region is None or region.contains(each.box.centre))
    ]
    return one_class_each(kept, [0] * len(kept))


def _outline_under(box: Box, numbers: NDArray[np.int32], maps: Maps) -> int:
    """The number of the outline that a box is about, or 0. One speck in a large box is not."""
    inside = numbers[maps.under(box)]
    if not inside.any():
        return 0
    number = int(np.bincount(inside[inside > 0]).argmax())
    spanned_px = max(cv2.boundingRect((inside == number).astype(np.uint8))[2:])
    return number if spanned_px >= LEAST_SPANNED_SHARE * max(inside.shape) else 0


def _is_of_marker(outline: Outline, maps: Maps) -> bool:
    """A stroke's tip looks like a pore. A long line is kept, however like ink it looks."""
    xs, ys = outline.points.T // STRIDES[2]
    is_long = outline.is_elongated and outline.length_px * maps.mm_per_px >= LONGEST_STROKE_MM
    return bool(maps.marker[ys, xs].mean() > MARKER_PROBABILITY) and not is_long


def _on_marker(box: Box, maps: Maps) -> bool:
    return bool(maps.marker[maps.under(box, STRIDES[2])].mean() > MARKER_PROBABILITY)


class _Ranker:
    def __init__(self, maps: Maps, region: Region | None, class_names: Sequence[str]) -> None:
        self.maps = maps
        self.film_mm_per_px = maps.mm_per_px * maps.defect.shape[1] / maps.window.width
        self.weld_heading = _heading_of(region, maps.window)
        names = indication_classes(class_names)
        own = {kind: class_for(kind, class_names) for kind in OUTLINED_KINDS}
        self.classes = {kind: names.index(kind) if i is None else i for kind, i in own.items()}
        self.unoutlined = {i for i, name in enumerate(class_names) if is_unoutlined(name)}
        # What the model calls a crack is never a speck, however square its box.
        self.planar = {i for i, name in enumerate(class_names) if is_planar(name)}

    def at_outline(self, outline: Outline, agreeing: Sequence[Detection]) -> list[Indication]:
        """Its own indication, and those of the model's other defects that touch it."""
        own = self._of_outline(outline, agreeing)
        unmarked = [each for each in agreeing if not _on_marker(each.box, self.maps)]
        # A faint outline must not make a detection count for less than no outline would.
        alone = max(map(self.of_detection, unmarked), key=lambda each: each.score, default=own)
        if alone.score > own.score:
            return [own._replace(score=alone.score)] if alone.box == own.box else [alone, own]
        within = (
            self.of_detection(each, is_seen=True)
            for each in unmarked
            if each.score >= LEAST_TO_STAND_APART
            and each.class_index != own.class_index
            and max(each.box[2:]) < MOST_APART_SHARE * max(own.box[2:])
        )
        return [own, *(each for each in within if each.is_round)]

    def _of_outline(self, outline: Outline, agreeing: Sequence[Detection]) -> Indication:
        kind, box = self._kind_of(outline), self.maps.to_film(outline.box)
        class_index, doubt = self.classes[kind], 1 - SEGMENTER_TRUST * outline.confidence
        is_called_planar = False
        if agreeing:
            best = agreeing[0]
            doubt *= 1 - MODEL_TRUST * best.score * min(2 * outline.confidence, 1)
            if best.score >= LEAST_TO_NAME and (shared := best.box.clipped(box)):
                longer = int(box.height > box.width)
                if shared[2 + longer] >= LEAST_COVERED_SHARE * box[2 + longer]:
                    box, class_index = best.box, best.class_index
                    is_called_planar = class_index in self.planar
        is_line = segmenter.KINDS[outline.kind].is_linear and outline.is_elongated
        # A line that is hardly longer than it is broad may as well be a pore.
        seriousness = KINDS[kind].seriousness if is_line else min(KINDS[kind].seriousness, 0.4)
        weight = _weight(outline.length_px * self.maps.mm_per_px, seriousness)
        is_round = not (is_line or is_called_planar)
        return Indication(box, class_index, round((1 - doubt) * weight, 4), is_round, kind)

    def of_detection(self, detection: Detection, is_seen: bool = False) -> Indication:
        box, class_index, score = detection
        breadth_mm, length_mm = sorted(side * self.film_mm_per_px for side in box[2:])
        trusts = UNSEEN_SMALL_TRUST, MODEL_TRUST
        trust = max(np.interp(breadth_mm, LARGE_MM, trusts), np.interp(score, SURE_SCORES, trusts))
        if is_seen or class_index in self.unoutlined:
            trust = MODEL_TRUST
        score = float(trust * score * _weight(length_mm, 0.4))
        is_round = length_mm <= MOST_ROUND_ASPECT * breadth_mm and class_index not in self.planar
        return Indication(box, class_index, round(score, 4), is_round)

    def _kind_of(self, outline: Outline) -> str:
        name = segmenter.KINDS[outline.kind].name
        # Lack of fusion and of penetration follow a machined edge. Only a crack wanders.
        is_crack = name == "crack" or (
            name in ("lack_of_fusion", "incomplete_penetration")
            and outline.wandering_px * self.maps.mm_per_px > MOST_WANDERING_MM
        )
        if not is_crack:
            return name
        heading = outline.ends[1] - outline.ends[0]
        is_along = abs(heading @ self.weld_heading) >= math.sqrt(0.5) * np.linalg.norm(heading)
        return "longitudinal_crack" if is_along else "transverse_crack"


def _heading_of(region: Region | None, window: Box) -> NDArray[np.float64]:
    """A unit vector along the weld, or with no region, along the film."""
    if region is None:
        return np.array([0.0, 1.0] if window.height > window.width else [1.0, 0.0])
    moments = cv2.moments(np.array(region.points, np.float32))
    angle = math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2
    return np.array([math.cos(angle), math.sin(angle)])


def _weight(length_mm: float, seriousness: float) -> float:
    """How much a defect would matter: 1 for a long crack, and least for a small pore."""
    size = np.interp(math.log(max(length_mm, SMALL_MM)), np.log([SMALL_MM, LONG_MM]), (0, 1))
    weight = SMALL_WEIGHT + (1 - SMALL_WEIGHT) * (0.6 * size + 0.4 * seriousness)
    # Below that lie dust and a panel's dead pixels.
    return float(weight * min(length_mm / SMALL_MM, 1))
