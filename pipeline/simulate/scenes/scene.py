"""Puts a scene together: the sound film, its defects, and then what hides them or mimics them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.simulate.fields import Field, as_field, blurred, log_uniform, smooth_noise
from pipeline.simulate.scenes import markers, pen, plate
from pipeline.simulate.scenes.beads import weld_metal
from pipeline.simulate.scenes.canvas import Canvas, overlap
from pipeline.simulate.scenes.defects import DEFECT_KINDS, DefectKind, Shape

WHITE = 255
_SOUND_SHARE = 0.15
_DEFECTS_PER_METRE = 110
# The least that a defect's contrast, summed over its area, may be in multiples of the grain.
_LEAST_SUMMED_CONTRAST = 8.5
# A reader follows a faint line only so far.
_MOST_SUMMED_PIXELS = 350
_STRONGEST = 14
"""In multiples of the faintest."""
_GROSS_SHARE = 0.15
_OUTLINE_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class Scene:
    pixels: Field
    """From 0 to 255 in film polarity, with grain."""
    mm_per_px: float
    defects: NDArray[np.int16]
    """The number of the defect at each pixel, from 1, and 0 where there is none."""
    kinds: tuple[DefectKind, ...]
    """Of defect 1, 2 and so on."""
    doubtful: NDArray[np.bool_]
    """The rims and the faint stretches of defects, where either answer is right."""
    markers: NDArray[np.bool_]
    """Lead letters and plates, pen marks and all past the film's edge."""


def simulate_scene(
    rng: Generator,
    shape: tuple[int, int],
    mm_per_px: float,
    angle_deg: float = 0,
    kinds: Sequence[DefectKind] = DEFECT_KINDS,
) -> Scene:
    """The weld runs from left to right, but for the angle."""
    cosine, sine = (abs(f(math.radians(angle_deg))) for f in (math.cos, math.sin))
    length = int(shape[1] * cosine + shape[0] * sine)
    canvas = Canvas.random(rng, (int(shape[0] * (1 + sine / 2)), length), mm_per_px)
    film = _Film(rng, canvas)
    if rng.random() > _SOUND_SHARE:
        expected = _DEFECTS_PER_METRE * length * mm_per_px / 1000 * rng.uniform(0.3, 1.7)
        shares = np.array([kind.share for kind in kinds])
        for index in rng.choice(len(kinds), rng.poisson(expected), p=shares / shares.sum()):
            film.add_defects(kinds[index])
    film.add_markers()

    matrix = np.asarray(
        cv2.getRotationMatrix2D((length / 2, canvas.shape[0] / 2), angle_deg, 1), float
    )
    matrix[:, 2] += np.subtract(shape, canvas.shape)[::-1] / 2

    def framed(field: NDArray[Any], how: int = cv2.INTER_NEAREST) -> NDArray[Any]:
        return cv2.warpAffine(field, matrix, shape[::-1], flags=how, borderMode=cv2.BORDER_REFLECT)

    grey = as_field(framed(film.grey, cv2.INTER_CUBIC))
    return Scene(
        _scanned(rng, grey, film.grain_at(grey)),
        mm_per_px,
        np.asarray(framed(film.defects), np.int16),
        tuple(film.kinds),
        np.asarray(framed(film.doubtful), bool),
        np.asarray(framed(film.markers), bool),
    )


class _Film:
    """A scene before it is turned and scanned."""

    def __init__(self, rng: Generator, canvas: Canvas) -> None:
        self.rng, self.canvas = rng, canvas
        self.defects = np.zeros(canvas.shape, np.int16)
        self.doubtful, self.markers = np.zeros((2, *canvas.shape), np.uint8)
        self.kinds: list[DefectKind] = []
        self.unsharpness_px = math.hypot(0.35, log_uniform(rng, 0.025, 0.16) * canvas.mm)
        self.grain, self.grain_slope = log_uniform(rng, 0.4, 4), rng.uniform(-0.5, 1.3)

        thickness = weld_metal(rng, canvas) + plate.plate_shape(rng, canvas)
        if rng.random() < 0.12:
            thickness += rng.uniform(0.6, 1.1) * weld_metal(rng, canvas.far_side(rng))
        low, high = np.percentile(thickness[::8, ::8], [3, 99.5])
        span = min(log_uniform(rng, 5, 350) * self.grain, rng.uniform(150, 230))
        level = rng.uniform(8, 245 - span) + span * (thickness - low) / max(high - low, 0.3)
        if (
            span > 120 and rng.random() < 0.15
        ):  # Exposed for the bead, with the plate lost in black.
            level += (level - level.max()) * rng.uniform(0.2, 0.8)
        # A film's response flattens towards black and white.
        curved = WHITE / (1 + np.exp((WHITE / 2 - level) / rng.uniform(35, 60)))
        grey = as_field(level + rng.random() * (curved - level))
        # In a dense film, the scanner's own noise changes quickly with the level.
        self.grain_span = max(span, 15) if rng.random() < 0.3 else WHITE
        self.middle = float(np.median(grey[::8, ::8]))
        marks = plate.surface(rng, canvas)
        self.relief = blurred(grey, self.unsharpness_px)
        if rng.random() < 0.4:
            marks += plate.wires(rng, canvas)
        self.grey = self.relief + blurred(marks, self.unsharpness_px) * self.grain_at(grey)

    def grain_at(self, grey: Field) -> Field:
        place = ((grey - self.middle) / self.grain_span).clip(-0.8, 0.8)
        return as_field(self.grain * np.exp(self.grain_slope * place))

    def add_defects(self, kind: DefectKind) -> None:
        # The grossest defects must never pass for pen marks.
        is_gross = self.rng.random() < _GROSS_SHARE
        strength = _STRONGEST ** (
            self.rng.uniform(0.8, 2.2) if is_gross else self.rng.random() ** 1.5
        )
        for shape in kind.shapes(self.rng, self.canvas):
            self._add(kind, shape, max(strength * log_uniform(self.rng, 0.6, 1.4), 1))

    def _add(self, kind: DefectKind, shape: Shape, strength: float) -> None:
        depth = np.pad(shape.depth, math.ceil(3 * self.unsharpness_px))
        left = round(shape.x - depth.shape[1] / 2)
        depth, top = self.canvas.along_weld(depth, left, shape.offset * self.canvas.half_width_px)
        window, depth = overlap(self.grey.shape, blurred(depth, self.unsharpness_px), left, top)
        if min(depth.shape) < 4 or depth.max() < 0.05:
            return
        depth = depth / np.quantile(depth[depth > 0.15 * depth.max()], 0.9)
        core = depth > _OUTLINE_SHARE
        relief = self.relief[window]
        summed = math.sqrt(min(float(np.sum(depth**2)), _MOST_SUMMED_PIXELS))
        least = float(self.grain_at(relief[core]).mean()) * _LEAST_SUMMED_CONTRAST / summed
        least *= 1 if kind.is_dark else 1.6
        contrast = strength * math.hypot(least, kind.least_to_clutter * self._clutter(window, core))
        room = float(relief[core].mean()) if kind.is_dark else WHITE - float(relief[core].mean())
        if contrast / strength > 0.8 * room:
            return
        strength *= min(0.8 * room / contrast, 1)
        self.grey[window] += min(contrast, 0.8 * room) * depth * (-1 if kind.is_dark else 1)
        # A stretch of a strong line still shows where it has faded to a fraction.
        ridge = cv2.dilate(depth, np.ones((5, 5)))
        core |= (depth > 0.5 * ridge) & (depth * strength > 0.8) & (depth > 0.08) & kind.is_linear
        self.kinds.append(kind)
        self.defects[window][core] = len(self.kinds)
        self.doubtful[window][
            ~core & ((depth > 0.2) | (depth * strength > 0.25) & (depth > 0.1))
        ] = 1

    def _clutter(self, window: tuple[slice, slice], core: NDArray[np.bool_]) -> float:
        """How strong the bead's own relief is, at the defect's breadth and round about it."""
        inside = cv2.distanceTransform(np.pad(core, 1).astype(np.uint8), cv2.DIST_L2, 3)
        sigma_px, reach = max(float(inside.max()), 1.5), 20
        around = self.relief[tuple(slice(max(s.start - reach, 0), s.stop + reach) for s in window)]
        return float((around - blurred(around, sigma_px)).std())

    def add_markers(self) -> None:
        rng, canvas = self.rng, self.canvas
        if rng.random() < 0.34:
            lead, area = markers.lead_markers(rng, canvas)
            white = rng.uniform(min(float(self.grey.max()), WHITE), WHITE + 20)
            self.grey += (white - self.grey) * lead
            self._cover(area > 0.3)
        self.grey += plate.blemishes(rng, canvas) * self.grain_at(self.grey)
        if rng.random() < 0.22:
            ink = pen.ink(rng, canvas)
            self.grey *= 1 - ink
            self._cover(ink > 0.15)
        if rng.random() < 0.14:
            stamp = markers.stamp(rng, canvas)
            self.grey -= log_uniform(rng, 0.8, 12) * stamp * self.grain_at(self.grey)
            self._cover(stamp > 0.2)
        if rng.random() < 0.1:  # Light has crept in at an end, or the plate stops short.
            self.grey *= 1 - markers.fog(rng, canvas)
        if rng.random() < 0.2:
            beyond = markers.beyond_edge(rng, canvas)
            if rng.random() < 0.3:  # Towards a pipe's side, its wall grows thicker.
                wall = cv2.blur(beyond, (int(rng.uniform(3, 12) * canvas.mm),) * 2)
                self.grey += (WHITE - self.grey) * wall * rng.uniform(0.5, 1.8)
            rim = 4 * beyond * (1 - beyond) * rng.choice([0, rng.uniform(-0.9, 0.5)])
            level = rng.choice([0, WHITE + 10, rng.uniform(0, WHITE)], p=[0.5, 0.25, 0.25])
            self.grey = as_field((self.grey + (level - self.grey) * beyond) * (1 + rim))
            self._cover(beyond > 0.05)

    def _cover(self, area: NDArray[np.bool_]) -> None:
        covered = cv2.dilate(area.astype(np.uint8), np.ones((7, 7))) > 0
        self.markers[covered], self.defects[covered] = 1, 0


def _scanned(rng: Generator, grey: Field, grain: Field) -> Field:
    """With grain that is fine or clumped, a scanner's streaks, and perhaps 8 bits or JPEG."""
    noise = rng.standard_normal(grey.shape, np.float32)
    clump_px = rng.uniform(0.3, 0.6) if rng.random() < 0.75 else rng.uniform(0.6, 1.2)
    noise = blurred(noise, clump_px)
    noise /= noise.std()
    # Coarser grain hides more, so there is less of it.
    noise *= min(1, 0.5 / clump_px)
    noise += rng.uniform(0, 0.22) * smooth_noise(rng, grey.shape, *[log_uniform(rng, 3, 12)] * 2)
    if rng.random() < 0.5:
        noise += rng.uniform(0, 0.15) * rng.standard_normal((1, grey.shape[1]), np.float32)
        noise += rng.uniform(0, 0.1) * rng.standard_normal((grey.shape[0], 1), np.float32)
    pixels = as_field(grey + grain * noise).clip(0, WHITE)
    # With less grain than this, compression would wipe out the faint defects.
    if grain.mean() > 1.3 and rng.random() < 0.22:
        quality = [
            cv2.IMWRITE_JPEG_QUALITY,
            int(rng.integers(65 if grain.mean() > 2.5 else 80, 97)),
        ]
        _, jpeg = cv2.imencode(".jpg", np.rint(pixels).astype(np.uint8), quality)
        return as_field(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    return np.rint(pixels) if grain.mean() > 0.7 and rng.random() < 0.35 else pixels
