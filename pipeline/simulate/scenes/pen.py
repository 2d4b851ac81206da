"""What a reader writes on the film with a felt pen: letters, arrows, rings and ticks."""

import math

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.simulate.fields import Field, as_field, blurred, log_uniform, smooth_noise, wander
from pipeline.simulate.scenes.canvas import Canvas, add_at, turned
from pipeline.simulate.scenes.markers import GLYPH_PX, place_near_bead, text

Stroke = NDArray[np.complex128]
"""Points along it as x + iy, in a sign whose size is about 1."""

_POINTS = 40
_FIBRES = 9


def ink(rng: Generator, canvas: Canvas) -> Field:
    """The share of the light that it stops."""
    field = canvas.blank()
    nib_px = max(log_uniform(rng, 0.4, 1.8) * canvas.mm, 2.5)
    density = log_uniform(rng, 0.5, 4)
    for _ in range(rng.integers(1, 4)):
        size_px = max(log_uniform(rng, 3.5, 14) * canvas.mm, 5 * nib_px)
        layers = _printed(rng, size_px) if rng.random() < 0.25 else _written(rng, size_px, nib_px)
        where = rng.random()
        if where < 0.45:
            place = place_near_bead(rng, canvas, len(layers), nearest=0.6)
        elif where < 0.8:
            place = place_near_bead(rng, canvas, len(layers), nearest=0)
        else:  # A mark for the start of the weld, cut by the end of the film.
            place = rng.uniform(-0.2, 0.6) * size_px, rng.uniform(0, canvas.shape[0])
        add_at(field, layers, *place)
    # It lies on the film, so it is sharper than anything that the rays have drawn.
    return blurred(1 - np.exp(-density * field), rng.uniform(0.3, 0.7))


def _printed(rng: Generator, size_px: float) -> Field:
    zoom = size_px / GLYPH_PX
    letters = as_field(cv2.resize(text(rng, int(rng.integers(1, 3))), None, fx=zoom, fy=zoom))
    streaks = smooth_noise(rng, letters.shape, max(size_px / 6, 2), 2)
    return turned(letters * np.exp(rng.uniform(0, 0.4) * streaks), rng.normal(0, 20))


def _written(rng: Generator, size_px: float, nib_px: float) -> Field:
    """Layers of ink. The felt leaves streaks along each stroke, and crossings are darker."""
    side = int(1.5 * size_px + 2 * nib_px)
    layers = np.zeros((side, side), np.float32)
    turn = np.exp(1j * rng.uniform(0, 2 * math.pi))
    streakiness = rng.uniform(0.05, 0.6)
    for stroke in (_ring, _ring, _cross, _arrow, _scribble)[rng.integers(5)](rng):
        shake = wander(rng, _POINTS, 20, 0.2) + 1j * wander(rng, _POINTS, 20, 0.2)
        path = (stroke * turn + 0.02 * shake) * size_px + (1 + 1j) * side / 2
        sideways = 1j * np.exp(1j * np.angle(np.gradient(path)))
        whole = _drawn(path, side, nib_px)
        streaks = np.zeros_like(layers)
        for offset in rng.uniform(-0.45, 0.45, _FIBRES):
            start, stop = rng.integers(0, _POINTS // 3), rng.integers(_POINTS // 2, _POINTS + 8)
            fibre = (path + offset * nib_px * sideways)[start:stop]
            streaks += rng.normal() * _drawn(fibre, side, nib_px / 8)
        layers += whole * np.exp(streakiness * streaks + rng.normal(0, 0.2))
    return layers


def _drawn(path: Stroke, side: int, breadth_px: float) -> Field:
    points = (16 * np.column_stack([path.real, path.imag])).astype(np.int32)
    sheet = np.zeros((side, side), np.uint8)
    cv2.polylines(sheet, [points], False, (255,), max(round(breadth_px), 1), cv2.LINE_AA, 4)
    return as_field(sheet / 255)


def _line(start: complex, end: complex) -> Stroke:
    return np.linspace(start, end, _POINTS, dtype=complex)


def _ring(rng: Generator) -> list[Stroke]:
    """A nought, perhaps with a line that points from it."""
    angles = np.linspace(0, rng.uniform(4.5, 8), _POINTS)
    has_tail = rng.random() < 0.4
    radius = np.linspace(1, rng.uniform(0.75, 1), _POINTS) * (0.25 if has_tail else 0.5)
    ring = radius * (np.cos(angles) + 1j * rng.uniform(0.4, 1) * np.sin(angles))
    return [ring - 0.3, _line(rng.uniform(-0.1, 0.1), 0.7)] if has_tail else [ring]


def _cross(rng: Generator) -> list[Stroke]:
    other = 0.45 * np.exp(1j * rng.uniform(1, 2))
    return [_line(-0.45, 0.45), _line(-other, other)]


def _arrow(rng: Generator) -> list[Stroke]:
    """Or a tick, which lacks one barb."""
    barbs = [
        _line(0.5, 0.5 - rng.uniform(0.3, 0.6) * np.exp(1j * side * rng.uniform(0.3, 0.9)))
        for side in (1, -1)[: rng.integers(1, 3)]
    ]
    return [_line(-0.5, 0.5), *barbs]


def _scribble(rng: Generator) -> list[Stroke]:
    heading = rng.uniform(0.3, 2.5) * wander(rng, _POINTS, 14, 0.2)
    path = np.exp(1j * heading.astype(float)).cumsum()
    path -= path.mean()
    return [0.55 * path / np.abs(path).max()]
