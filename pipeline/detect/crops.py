"""Training crops, cut afresh for every step. Nothing here treats one channel unlike another."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.boxes import Box, Label
from pipeline.detect.types import LabelledPicture
from pipeline.detect.views import Framing, Pixels, View, cut, load_labelled_view, reframe

DEFECT_SHARE = 0.6
# Resampling smooths the grain, so some crops keep the pixels that detection will see.
ZOOMED_SHARE = 0.6
LARGEST_ZOOM = 1.4
LARGEST_GAIN = 1.4
LARGEST_OFFSET = 20
POOL_BYTES = 2**30
# What a crop must show of a label that it cuts: a share of each side, or this length of it.
LEAST_VISIBLE_SHARE = 0.3
LEAST_VISIBLE_PX = 16


class Crop(NamedTuple):
    pixels: Pixels
    labels: list[Label]


def load_pool(
    films: Sequence[LabelledPicture], framing: Framing, rng: np.random.Generator
) -> list[View]:
    """As many of the films, drawn at random, as fit a fixed amount of memory."""
    views = []
    used_bytes = 0
    for film in shuffled(films, rng):
        views.append(load_labelled_view(film, framing))
        used_bytes += views[-1].pixels.nbytes
        if used_bytes >= POOL_BYTES:
            break
    return views


def shuffled(films: Sequence[LabelledPicture], rng: np.random.Generator) -> list[LabelledPicture]:
    """A random order that starts with a film of each class, so that no prefix need lack one."""
    seen: set[int] = set()
    first: list[LabelledPicture] = []
    rest: list[LabelledPicture] = []
    for index in rng.permutation(len(films)):
        classes = {label.class_index for label in films[index].labels}
        (rest if classes <= seen else first).append(films[index])
        seen |= classes
    return first + rest


class CropSampler:
    """Draws crops around defects and from anywhere on the films."""

    def __init__(self, views: Sequence[View], tile_px: int, rng: np.random.Generator) -> None:
        self.views = views
        self.tile_px = tile_px
        self.rng = rng
        by_class: dict[int, list[tuple[View, Box]]] = defaultdict(list)
        for view in views:
            for box, class_index in view.labels:
                by_class[class_index].append((view, box))
        self.defects = [defect for group in by_class.values() for defect in group]
        # Square roots keep a rare class, or a lone pore, from being drowned by a porous film.
        weights = [
            math.sqrt(max(box.width, box.height, tile_px / 2) / (len(group) * len(view.labels)))
            for group in by_class.values()
            for view, box in group
        ]
        self.cumulative_weights = np.cumsum(weights)

    def plain(self) -> Crop:
        return self._crop(self.tile_px, self.tile_px)

    def augmented(self) -> Crop:
        width = height = self.tile_px
        if self.rng.random() < ZOOMED_SHARE:
            side = self.tile_px * self._factor(LARGEST_ZOOM)
            stretch = self._factor(LARGEST_ZOOM**0.5)
            width, height = round(side * stretch), round(side / stretch)
        crop = self._crop(width, height)
        crop = flipped(crop, self.rng.random() < 0.5, self.rng.random() < 0.5)
        return Crop(self._exposed(crop.pixels), crop.labels)

    def _factor(self, largest: float) -> float:
        return float(largest ** self.rng.uniform(-1, 1))

    def _exposed(self, pixels: Pixels) -> Pixels:
        gain = self._factor(LARGEST_GAIN)
        mean = float(np.mean(cv2.mean(pixels)[:3]))
        offset = mean * (1 - gain) + self.rng.uniform(-LARGEST_OFFSET, LARGEST_OFFSET)
        return np.asarray(cv2.addWeighted(pixels, gain, pixels, 0, offset), np.uint8)

    def _crop(self, width: int, height: int) -> Crop:
        view, x, y = self._point()
        left = round(min(x - width * self.rng.uniform(0.05, 0.95), view.frame.width - width))
        top = round(min(y - height * self.rng.uniform(0.05, 0.95), view.frame.height - height))
        return crop_at(view, Box(max(left, 0), max(top, 0), width, height), self.tile_px)

    def _point(self) -> tuple[View, float, float]:
        if self.defects and self.rng.random() < DEFECT_SHARE:
            drawn = self.rng.random() * self.cumulative_weights[-1]
            view, box = self.defects[np.searchsorted(self.cumulative_weights, drawn)]
        else:
            view = self.views[int(self.rng.integers(len(self.views)))]
            box = view.frame
        return view, self.rng.uniform(box.x, box.right), self.rng.uniform(box.y, box.bottom)


def crop_at(view: View, window: Box, tile_px: int) -> Crop:
    """The window resized to a tile. A defect that runs out of it is labelled as far as it shows."""
    labels = []
    for box, class_index in view.labels:
        if (inside := box.clipped(window)) and _shows_enough(inside, box):
            labels.append(Label(reframe(inside, window, tile_px, tile_px), class_index))
    return Crop(np.asarray(cv2.resize(cut(view.pixels, window), (tile_px, tile_px))), labels)


def _shows_enough(inside: Box, whole: Box) -> bool:
    return all(
        shown >= min(LEAST_VISIBLE_SHARE * side, LEAST_VISIBLE_PX)
        for shown, side in ((inside.width, whole.width), (inside.height, whole.height))
    )


def flipped(crop: Crop, left_right: bool, top_bottom: bool) -> Crop:
    """Crops are never turned: that would make a longitudinal crack a transverse one."""
    pixels = crop.pixels
    side = len(pixels)
    if left_right:
        pixels = np.asarray(cv2.flip(pixels, 1), np.uint8)
    if top_bottom:
        pixels = np.asarray(cv2.flip(pixels, 0), np.uint8)
    labels = []
    for box, class_index in crop.labels:
        x = side - box.right if left_right else box.x
        y = side - box.bottom if top_bottom else box.y
        labels.append(Label(Box(x, y, box.width, box.height), class_index))
    return Crop(pixels, labels)
