"""The part of a film that holds the weld."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box

Point = tuple[float, float]


@dataclass(frozen=True)
class Region:
    """A polygon in film pixels, since beads may be slanted or curved."""

    points: tuple[Point, ...]

    @property
    def bounds(self) -> Box:
        return Box.around(self.points)

    @property
    def area(self) -> float:
        return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _sides(self.points))) / 2

    @cached_property
    def _contour(self) -> NDArray[np.float32]:
        return np.array(self.points, np.float32)

    def contains(self, point: Point) -> bool:
        """Points on the outline count as inside."""
        return cv2.pointPolygonTest(self._contour, point, False) >= 0

    def holds(self, box: Box) -> bool:
        """Whether the defect in a box is inside, judged by the middle 80% of either diagonal.

        The upright box round a slanted crack has two corners far from the crack and its bead.
        """
        xs = [box.x + tenth * box.width / 10 for tenth in range(1, 10)]
        ys = [box.y + tenth * box.height / 10 for tenth in range(1, 10)]
        return any(all(map(self.contains, zip(xs, way, strict=True))) for way in (ys, ys[::-1]))

    def clipped(self, frame: Box) -> "Region | None":
        """The part inside `frame`, or None if there is none."""
        points = self.points
        for axis, low, high in ((0, frame.x, frame.right), (1, frame.y, frame.bottom)):
            points = tuple(_cut(points, axis, low, keep_sign=1))
            points = tuple(_cut(points, axis, high, keep_sign=-1))
        inside = Region(points)
        return inside if inside.area > 0 else None


def _sides(points: tuple[Point, ...]) -> Iterator[tuple[Point, Point]]:
    return zip(points, points[1:] + points[:1], strict=True)


def _cut(points: tuple[Point, ...], axis: int, limit: float, keep_sign: int) -> Iterator[Point]:
    """The polygon on one side of an upright or level line (Sutherland and Hodgman's step)."""
    for start, end in _sides(points):
        before, after = (keep_sign * (point[axis] - limit) for point in (start, end))
        if before >= 0:
            yield start
        if before * after < 0:
            other = start[1 - axis] + (end[1 - axis] - start[1 - axis]) * before / (before - after)
            yield (other, limit) if axis else (limit, other)
