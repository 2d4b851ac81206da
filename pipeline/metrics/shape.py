"""Whether a boxed defect is linear: more than three times as long as it is broad."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.films.medians import median_background
from pipeline.kinds import is_planar
from pipeline.metrics.contrast import LEAST_NOISE, MAD_TO_SIGMA

MOST_ROUND_ASPECT = 3
# In a smaller box, a slanted line can't be told from grain.
LEAST_DIAGONAL_PX = 16
WORKING_DIAGONAL_PX = 96
SMOOTHING_PX = 0.7
# Grain alone often lines up, and must not pass for a line.
LEAST_PEAK_TO_NOISE = 5
LEAST_MATCH_TO_NOISE = 5
EDGE_SHARE = 0.3
LEAST_PIECE_SHARE = 0.5
LEAST_SHARE_OF_DIAGONAL = 0.6
LEANS: list[float] = np.tanh(np.linspace(-2.8, 2.8, 29)).tolist()
"""From along one diagonal, through upright, to along the other."""


def is_plainly_linear(box: Box, class_name: str) -> bool:
    """By its box, or by its class, however faint it is and whichever way it runs."""
    breadth, length = sorted(box[2:])
    return length > MOST_ROUND_ASPECT * breadth or is_planar(class_name)


def looks_linear(pixels: NDArray[Any], box: Box, is_dark: bool) -> bool:
    """By the defect's own outline, as the upright box of a slanted line is nearly square."""
    diagonal = math.hypot(box.width, box.height)
    if diagonal < LEAST_DIAGONAL_PX:
        return False
    zoom = min(1, WORKING_DIAGONAL_PX / diagonal)
    depth, noise = _depth_in(pixels, box, zoom)
    if not depth.size:
        return False
    depth *= (1 if is_dark else -1) / noise
    return max(_aspect_of_outline(depth), _aspect_of_ellipse(depth)) > MOST_ROUND_ASPECT


def _aspect_of_outline(depth: NDArray[np.float32]) -> float:
    """For a line that wanders, or is loosely boxed. What is small in its box counts as round."""
    if depth.max() < LEAST_PEAK_TO_NOISE:
        return 1.0
    _, pieces = cv2.connectedComponents((depth > EDGE_SHARE * depth.max()).astype(np.uint8))
    # A crack may be broken, so all its larger pieces count, and specks of grain don't.
    masses = np.bincount(pieces.ravel(), depth.ravel() * (pieces.ravel() > 0))
    points = np.argwhere(masses[pieces] >= LEAST_PIECE_SHARE * masses.max())
    # The sides of a bar with the same second moments. A pixel's own is 1/12.
    breadth, length = np.sqrt(12 * np.linalg.eigvalsh(np.cov(points.T, bias=True)) + 1)
    crosses_the_box = length >= LEAST_SHARE_OF_DIAGONAL * math.hypot(*depth.shape)
    return float(length / breadth) if crosses_the_box else 1.0


def _aspect_of_ellipse(depth: NDArray[np.float32]) -> float:
    """For a faint or uneven line: of the ellipses that touch the box's sides, the best match."""
    height, width = depth.shape
    x, y = np.meshgrid(*((2 * np.arange(side) + 1) / side - 1 for side in (width, height)))

    def match(lean: float) -> float:
        dome = np.maximum(1 - (x * x - 2 * lean * x * y + y * y) / (1 - lean * lean), 0)
        dome -= dome.mean()
        return float((dome * depth).sum() / max(np.linalg.norm(dome), 1e-9))

    lean = max(LEANS, key=match)
    if match(lean) < LEAST_MATCH_TO_NOISE:
        return 1.0
    shear = lean * width * height
    across, along = np.linalg.eigvalsh([[width**2, shear], [shear, height**2]])
    return math.sqrt(along / across)


def _depth_in(pixels: NDArray[Any], box: Box, zoom: float) -> tuple[NDArray[np.float32], float]:
    """How much darker the box's pixels are than the local median, and the noise in that."""
    margin = math.ceil(max(box.width, box.height))
    left, top = max(int(box.x) - margin, 0), max(int(box.y) - margin, 0)
    patch = pixels[top : int(box.bottom) + margin, left : int(box.right) + margin]
    size = [max(round(side * zoom), 1) for side in patch.shape[::-1]]
    patch = cv2.resize(patch, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    inner = box.shifted(-left, -top).scaled(zoom, zoom)
    background = median_background(patch, max(int(2 * min(inner[2:])), 3) | 1)
    depth = cv2.GaussianBlur(background - patch, (0, 0), SMOOTHING_PX)
    rows = slice(int(inner.y), math.ceil(inner.bottom))
    noise = max(MAD_TO_SIGMA * float(np.median(np.abs(depth))), LEAST_NOISE)
    return np.asarray(depth[rows, int(inner.x) : math.ceil(inner.right)], np.float32), noise
