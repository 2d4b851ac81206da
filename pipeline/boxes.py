"""The box type and its geometry. Coordinates are floats in the oriented film's pixels."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BoxArray = NDArray[np.float64]
"""Boxes as rows of x, y, width and height."""


class Box(NamedTuple):
    """An upright rectangle from its top left corner. Pixel (0, 0) spans 0 to 1 on both axes."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_corners(cls, x1: float, y1: float, x2: float, y2: float) -> "Box":
        return cls(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))

    @classmethod
    def from_centre(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, width, height)

    @classmethod
    def around(cls, points: Iterable[Sequence[float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls.from_corners(min(xs), min(ys), max(xs), max(ys))

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def shifted(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def scaled(self, x_factor: float, y_factor: float) -> "Box":
        return Box(
            self.x * x_factor, self.y * y_factor, self.width * x_factor, self.height * y_factor
        )

    def clipped(self, frame: "Box") -> "Box | None":
        """The part inside `frame`, or None if there is none."""
        left, top = max(self.x, frame.x), max(self.y, frame.y)
        right, bottom = min(self.right, frame.right), min(self.bottom, frame.bottom)
        if right <= left or bottom <= top:
            return None
        if (left, top, right, bottom) == (self.x, self.y, self.right, self.bottom):
            return self  # Spares width and height a rounding error.
        return Box.from_corners(left, top, right, bottom)


class Label(NamedTuple):
    """A defect as a reader boxed it."""

    box: Box
    class_index: int


class Detection(NamedTuple):
    """A defect as a model boxed it."""

    box: Box
    class_index: int
    score: float


def as_array(boxes: Iterable[Box]) -> BoxArray:
    return np.fromiter(chain.from_iterable(boxes), np.float64).reshape(-1, 4)


def areas(boxes: BoxArray) -> NDArray[np.float64]:
    return boxes[..., 2] * boxes[..., 3]


def intersections(first: BoxArray, second: BoxArray) -> NDArray[np.float64]:
    """Shared area of boxes, which broadcast: pass `a[:, None]` and `b[None]` for every pair."""
    return _overlap(first, second, axis=0) * _overlap(first, second, axis=1)


def _overlap(first: BoxArray, second: BoxArray, axis: int) -> NDArray[np.float64]:
    starts = first[..., axis], second[..., axis]
    far = np.minimum(starts[0] + first[..., axis + 2], starts[1] + second[..., axis + 2])
    length: NDArray[np.float64] = np.maximum(far - np.maximum(*starts), 0.0)
    return length


def iou(first: BoxArray, second: BoxArray) -> NDArray[np.float64]:
    """Intersection over union of boxes, which broadcast as in `intersections`."""
    shared = intersections(first, second)
    union = areas(first) + areas(second) - shared
    return np.divide(shared, union, out=np.zeros_like(shared), where=union > 0)
