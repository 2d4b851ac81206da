"""Upright boxes round other shapes. Angles are clockwise on the screen."""

import math
from collections.abc import Sequence

from pipeline.boxes import Box
from pipeline.errors import InputError

LEAST_LINE_WIDTH_PX = 1.0


def around_line(points: Sequence[Sequence[float]]) -> Box:
    """For a polygon or a polyline. A level or upright crack still gets some width."""
    if len(points) < 2 or any(len(point) != 2 for point in points):
        raise InputError("An outline needs at least two points, each with an x and a y.")
    box = Box.around(points)
    x, y = box.centre
    if box.width and not box.height:
        return Box.from_centre(x, y, box.width, LEAST_LINE_WIDTH_PX)
    if box.height and not box.width:
        return Box.from_centre(x, y, LEAST_LINE_WIDTH_PX, box.height)
    return box


def around_rotated(box: Box, degrees: float, pivot: tuple[float, float] | None = None) -> Box:
    """The box turns about its centre, unless another pivot is given."""
    if not degrees:
        return box
    pivot_x, pivot_y = pivot or box.centre
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    offsets = [(x - pivot_x, y - pivot_y) for x in (box.x, box.right) for y in (box.y, box.bottom)]
    return Box.around(
        (pivot_x + x * cos - y * sin, pivot_y + x * sin + y * cos) for x, y in offsets
    )


def around_ellipse(x: float, y: float, radius_x: float, radius_y: float, degrees: float = 0) -> Box:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    width = 2 * math.hypot(radius_x * cos, radius_y * sin)
    return Box.from_centre(x, y, width, 2 * math.hypot(radius_x * sin, radius_y * cos))
