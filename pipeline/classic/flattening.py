"""Takes the bead's own shape out of a film, so that thresholds cut out defects and not the bead."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import median_filter

from pipeline.classic.cleaning import Floats, as_bytes, blurred, enlarged, floats, shrunk

MEDIAN_SHRINK = 4
MEDIAN_WINDOW = 13
FINE_STEPS_PER_LEVEL = 12
LENGTHWISE_STEP = 8
LENGTHWISE_WINDOW = 21
NOISE_CELL = 16
NOISE_WINDOW = 5
# Of the film's grey levels. Where a film is clipped or smooth, rounding alone is this much.
LEAST_NOISE = 0.15


@dataclass(frozen=True)
class Flattened:
    """A film at one scale. Its pictures are `factor` times smaller than the film."""

    factor: int
    background: Floats
    residual: Floats
    """The film less its background, in the film's grey levels."""
    noise: Floats
    """The residual's standard deviation round each pixel, where there is no defect."""


def flatten(picture: Floats, gain: float, angle_rad: float) -> list[Flattened]:
    """Three scales: for small and thin defects, for faint ones, and for broad ones."""
    half = shrunk(picture, 2)
    quarter = shrunk(half, 2)
    return [
        _flattened(1, picture, _median_background(picture), gain),
        _flattened(2, blurred(half, 1.2), _median_background(half), gain),
        _flattened(4, blurred(quarter, 1.0), _lengthwise_background(quarter, angle_rad), gain),
    ]


def _flattened(factor: int, picture: Floats, background: Floats, gain: float) -> Flattened:
    residual = floats((picture - background) / gain)
    return Flattened(factor, background, residual, _noise(residual))


def _median_background(picture: Floats) -> Floats:
    """OpenCV's wide median takes 8 bits, so a second one in finer steps mends the first's."""
    small = shrunk(picture, MEDIAN_SHRINK)
    rough = blurred(floats(cv2.medianBlur(as_bytes(small), MEDIAN_WINDOW)), 1.0)
    left_over = as_bytes(floats((small - rough) * FINE_STEPS_PER_LEVEL + 128))
    mend = (floats(cv2.medianBlur(left_over, MEDIAN_WINDOW)) - 128) / FINE_STEPS_PER_LEVEL
    return enlarged(floats(rough + mend), MEDIAN_SHRINK, picture.shape)


def _lengthwise_background(picture: Floats, angle_rad: float) -> Floats:
    """A median along the weld keeps the whole of its cross-section."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    axes = np.array([[cos, sin], [-sin, cos]])
    size = np.array(picture.shape[::-1])
    length, breadth = np.ceil(np.abs(axes) @ size).astype(int).tolist()
    turn = np.column_stack([axes, (np.array([length, breadth]) - 1 - axes @ (size - 1)) / 2])
    turned = cv2.warpAffine(picture, turn, (length, breadth), borderMode=cv2.BORDER_REPLICATE)
    stations = (math.ceil(length / LENGTHWISE_STEP), breadth)
    sections = cv2.resize(turned, stations, interpolation=cv2.INTER_AREA)
    usual = median_filter(sections, size=(1, LENGTHWISE_WINDOW), mode="reflect")
    return floats(
        cv2.warpAffine(
            cv2.resize(usual, (length, breadth)),
            turn,
            picture.shape[::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
    )


def _noise(residual: Floats) -> Floats:
    """Grain differs between bead and plate. The cap stops a cluster of pores hiding itself."""
    cells = shrunk(np.abs(residual), NOISE_CELL) * math.sqrt(math.pi / 2)
    local = floats(cv2.medianBlur(cells, NOISE_WINDOW))
    grainy = local[local > LEAST_NOISE]
    usual = float(np.median(grainy)) if grainy.size else LEAST_NOISE
    bounded = local.clip(max(0.6 * usual, LEAST_NOISE), 1.5 * usual)
    return enlarged(bounded, NOISE_CELL, residual.shape)
