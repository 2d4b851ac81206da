"""Takes the bead's own shape out of a film, so that thresholds cut out defects and not the bead."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import median_filter

from pipeline.detect.classic.cleaning import Floats, blurred, enlarged, floats, shrunk
from pipeline.films.medians import median_background

FINE_STEPS_PER_LEVEL = 12
NOISE_CELL = 16
NOISE_WINDOW = 5
# Of the film's grey levels. Where a film is clipped or smooth, rounding alone is this much.
LEAST_NOISE = 0.15


class Scale(NamedTuple):
    factor: int
    """How many times the film is shrunk."""
    smoothing: float
    step: int
    """The background is a median of `window` means of `step` of the shrunken pixels."""
    window: int
    is_lengthwise: bool = False

    @property
    def window_px(self) -> int:
        return self.factor * self.step * self.window


SCALES = {
    "fine": Scale(factor=1, smoothing=0, step=2, window=9),
    "medium": Scale(factor=1, smoothing=0, step=4, window=13),
    "faint": Scale(factor=2, smoothing=1.2, step=4, window=13),
    "broad": Scale(factor=4, smoothing=1.0, step=8, window=21, is_lengthwise=True),
}
"""For pores in a cluster, for most defects, for faint ones, and for ones as wide as the bead."""


@dataclass(frozen=True)
class Flattened:
    """A film at one scale, in the grey levels that it had before the stretch."""

    scale: Scale
    background: Floats
    residual: Floats
    """The film less its background."""
    noise: Floats
    """The residual's standard deviation round each pixel, where there is no defect."""

    @property
    def to_noise(self) -> Floats:
        return floats(self.residual / self.noise)


def flatten(stretched: Floats, gain: float, angle_rad: float, scale: Scale) -> Flattened:
    picture = shrunk(stretched, scale.factor)
    if scale.is_lengthwise:
        background = _lengthwise_background(picture, scale, angle_rad)
    else:
        background = _fine_background(picture, scale)
    residual = (blurred(picture, scale.smoothing) if scale.smoothing else picture) - background
    residual /= gain
    background /= gain
    return Flattened(scale, background, residual, _noise(residual))


def _fine_background(picture: Floats, scale: Scale) -> Floats:
    """The median comes in whole levels, so a second one in finer steps mends the first's."""
    small = shrunk(picture, scale.step)
    rough = blurred(median_background(small, scale.window), 1.0)
    left_over = (small - rough) * FINE_STEPS_PER_LEVEL + 128
    mend = (median_background(left_over, scale.window) - 128) / FINE_STEPS_PER_LEVEL
    return enlarged(floats(rough + mend), scale.step, picture.shape)


def _lengthwise_background(picture: Floats, scale: Scale, angle_rad: float) -> Floats:
    """A median along the weld keeps the whole of its cross-section."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    axes = np.array([[cos, sin], [-sin, cos]])
    size = np.array(picture.shape[::-1])
    length, breadth = np.ceil(np.abs(axes) @ size).astype(int).tolist()
    turn = np.column_stack([axes, (np.array([length, breadth]) - 1 - axes @ (size - 1)) / 2])
    turned = cv2.warpAffine(picture, turn, (length, breadth), borderMode=cv2.BORDER_REPLICATE)
    stations = (math.ceil(length / scale.step), breadth)
    sections = cv2.resize(turned, stations, interpolation=cv2.INTER_AREA)
    usual = median_filter(sections, size=(1, scale.window), mode="reflect")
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
