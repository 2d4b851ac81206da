"""Training crops, cut afresh for every step. Nothing here treats one channel unlike another."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.boxes import Box, Label
from pipeline.detect.types import LabelledPicture
from pipeline.detect.views import Framing, View, load_labelled_view
from pipeline.detect.yolo.crops.exposure import exposed, random_factor
from pipeline.detect.yolo.crops.warping import Crop, Matrix, Source, warped
from pipeline.detect.yolo.settings import Augmentation

Point = NDArray[np.float64]

DEFECT_SHARE = 0.6
MOST_PLACES_COMPARED = 4
# Resampling smooths the grain, so some crops keep the pixels that detection will see.
ZOOMED_SHARE = 0.7
TURNED_SHARE = 0.6
"""Of the zoomed crops."""
POOL_BYTES = 2**30
# At the working scale. Defects between these two lengths are learnt at both scales.
LONGEST_FINE_PX = 72
SHORTEST_COARSE_PX = 40
COARSE_SHARES = (0.15, 0.45)
"""The least and most of a batch that is cut at the coarse scale."""
DIRECTED_ASPECT = 1.5


def load_pool(films: Sequence[LabelledPicture], framing: Framing, rng: Generator) -> list[View]:
    """As many of the films, drawn at random, as fit a fixed amount of memory."""
    views = []
    used_bytes = 0
    for film in shuffled(films, rng):
        views.append(load_labelled_view(film, framing))
        used_bytes += views[-1].pixels.nbytes
        if used_bytes >= POOL_BYTES:
            break
    return views


def shuffled(films: Sequence[LabelledPicture], rng: Generator) -> list[LabelledPicture]:
    """A random order that starts with a film of each class, so that no prefix need lack one."""
    seen: set[int] = set()
    first: list[LabelledPicture] = []
    rest: list[LabelledPicture] = []
    for index in rng.permutation(len(films)):
        classes = {label.class_index for label in films[index].labels}
        (rest if classes <= seen else first).append(films[index])
        seen |= classes
    return first + rest


def boxes_by_class(labels: Iterable[Label]) -> list[list[Box]]:
    classes: dict[int, list[Box]] = defaultdict(list)
    for box, class_index in labels:
        classes[class_index].append(box)
    return list(classes.values())


def may_turn(labels: Iterable[Label]) -> bool:
    """Not if one class lies level and another upright: a longitudinal crack would be transverse."""
    aspects = [median(box.width / box.height for box in own) for own in boxes_by_class(labels)]
    lies_level = any(aspect >= DIRECTED_ASPECT for aspect in aspects)
    return not (lies_level and any(aspect <= 1 / DIRECTED_ASPECT for aspect in aspects))


def length_of(box: Box) -> float:
    return max(box.width, box.height)


class CropSampler:
    """Draws crops at the working scale and, if the run has one, at the coarse scale."""

    def __init__(
        self,
        views: Sequence[View],
        tile_px: int,
        coarse_shrink: int | None,
        augmentation: Augmentation | None = None,
        unknown: Sequence[int] = (),
    ) -> None:
        """`unknown` are the classes that the views' labels say nothing of."""
        self.unknown = unknown
        self.film_count = len(views)
        self.augmentation = augmentation or Augmentation()
        self.coarse_share = 0.0
        fine_lengths = range(LONGEST_FINE_PX if coarse_shrink else sys.maxsize)
        self.scales = [Scale(views, tile_px, fine_lengths)]
        if coarse_shrink:
            lengths = range(SHORTEST_COARSE_PX // coarse_shrink, sys.maxsize)
            self.scales.append(
                Scale([view.shrunk(coarse_shrink) for view in views], tile_px, lengths)
            )
            classes = boxes_by_class(label for view in views for label in view.labels)
            large = [fmean(length_of(box) >= SHORTEST_COARSE_PX for box in own) for own in classes]
            least, most = COARSE_SHARES
            self.coarse_share = least + (most - least) * fmean(large or [0])

    def plain(self, rng: Generator) -> Crop:
        return self._crop(rng, np.eye(2))

    def augmented(self, rng: Generator) -> Crop:
        most = self.augmentation
        linear = self._upright(rng)
        if (most.zoom > 1 or most.turns) and rng.random() < ZOOMED_SHARE:
            stretch = random_factor(rng, most.zoom**0.5)
            linear = linear @ np.diag([stretch, 1 / stretch]) * random_factor(rng, most.zoom)
            if most.turns and rng.random() < TURNED_SHARE:
                angle = rng.uniform(-1, 1) * math.pi / 4
                cosine, sine = math.cos(angle), math.sin(angle)
                linear = np.array([[cosine, -sine], [sine, cosine]]) @ linear
        crop = self._crop(rng, linear)
        return crop._replace(pixels=exposed(crop.pixels, most, rng))

    def _upright(self, rng: Generator) -> Matrix:
        """Mirrored, or turned by right angles, as far as each is allowed."""
        mirror, turns = self.augmentation.mirror, self.augmentation.turns
        if not (mirror or turns):
            return np.eye(2)
        linear = np.diag(rng.choice([-1.0, 1.0], 2))
        if turns and rng.random() < 0.25:
            linear = linear[::-1]
        return linear if mirror or np.linalg.det(linear) > 0 else linear * [1, -1]

    def _crop(self, rng: Generator, linear: Matrix) -> Crop:
        is_coarse = rng.random() < self.coarse_share
        crop = self.scales[is_coarse].crop(rng, linear)
        return crop._replace(is_coarse=is_coarse, unknown=self.unknown)


class Scale:
    """Views at one scale, from which crops are cut round defects and from anywhere."""

    def __init__(self, views: Sequence[View], tile_px: int, lengths_px: range) -> None:
        self.sources = [Source(view) for view in views]
        self.tile_px = tile_px
        self.lengths_px = lengths_px
        by_class: dict[int, list[tuple[Source, Box]]] = defaultdict(list)
        for source in self.sources:
            for box, class_index in source.view.labels:
                if length_of(box) >= lengths_px.start:
                    by_class[class_index].append((source, box))
        self.defects = [defect for group in by_class.values() for defect in group]
        # Square roots keep a rare class, or a lone pore, from being drowned by a porous film.
        # A defect too long for this scale is drawn too, so that its parts are not reported.
        weights = [
            math.sqrt(max(length_of(box), tile_px / 2) / (len(group) * len(source.view.labels)))
            * (1 if length_of(box) < lengths_px.stop else 0.25)
            for group in by_class.values()
            for source, box in group
        ]
        self.cumulative_weights = np.cumsum(weights)

    def crop(self, rng: Generator, linear: Matrix) -> Crop:
        if self.defects and rng.random() < DEFECT_SHARE:
            drawn = rng.random() * self.cumulative_weights[-1]
            source, box = self.defects[np.searchsorted(self.cumulative_weights, drawn)]
            point = rng.uniform((box.x, box.y), (box.right, box.bottom))
        else:
            source, point = self._anywhere(rng)
        inverse = np.linalg.inv(linear)
        centre = point + inverse @ rng.uniform(-0.42, 0.42, 2) * self.tile_px
        # Where it fits, an upright crop stays on the film, as detection's do.
        reach = np.linalg.norm(inverse, axis=1) * self.tile_px / 2
        size = np.array(source.view.frame[2:])
        centre = np.maximum(np.minimum(centre, size - reach), reach).round()
        return warped(source, linear, centre, self.tile_px, self.lengths_px)

    def _anywhere(self, rng: Generator) -> tuple[Source, Point]:
        """The busiest of a few places: blank plate soon has nothing left to teach."""
        places = []
        for _ in range(rng.integers(1, MOST_PLACES_COMPARED + 1)):
            source = self.sources[int(rng.integers(len(self.sources)))]
            places.append((source, rng.uniform(0, source.view.frame[2:])))
        return max(places, key=lambda place: self._busyness(*place))

    def _busyness(self, source: Source, point: Point) -> float:
        left, top = np.maximum(point - self.tile_px / 2, 0).astype(int)
        sample = source.view.pixels[top : top + self.tile_px : 8, left : left + self.tile_px : 8]
        return float(sample.std(axis=(0, 1)).sum())
