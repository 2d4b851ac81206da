"""All that is neither weld nor marker: the plate's shape and surface, spatter and wires."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import (
    Field,
    as_field,
    blurred,
    log_uniform,
    random_sign,
    smooth_noise,
    wander,
)
from pipeline.simulate.scenes.canvas import Canvas, add_at, turned
from pipeline.simulate.shapes import lump


def plate_shape(rng: Generator, canvas: Canvas) -> Field:
    """In heights of the bead: a pipe's curve, a step between the plates, a backing strip."""
    height, width = canvas.shape
    across, mm = canvas.across(), canvas.mm
    along = np.linspace(-1, 1, width, dtype=np.float32) - rng.uniform(-1, 1)
    shape = rng.uniform(0, 0.2) * smooth_noise(rng, canvas.shape, 25 * mm, 40 * mm)
    if rng.random() < 0.3:
        shape += log_uniform(rng, 0.1, 1.2) * along**2
    if rng.random() < 0.25:
        softness = log_uniform(rng, 0.15, 4) * mm / canvas.half_width_px
        step = np.tanh((across - rng.choice([0, rng.uniform(-2, 2)])) / softness)
        shape += random_sign(rng) * log_uniform(rng, 0.03, 0.4) * step
    if rng.random() < 0.07:
        inside = (rng.uniform(1.1, 1.8) - np.abs(across)) * canvas.half_width_px / (0.2 * mm)
        shape += rng.uniform(0.15, 0.6) * np.tanh(inside)
    if rng.random() < 0.3:  # Shallow valleys between runs, and the marks of a lathe.
        lanes = wander(rng, 4 * height, log_uniform(rng, 1.8, 6) * mm, roughness=0.15)
        rows = (across * canvas.half_width_px + 2 * height).astype(int).clip(0, 4 * height - 1)
        shape += log_uniform(rng, 0.01, 0.08) * blurred(lanes[rows], 1)
    return as_field(shape)


def surface(rng: Generator, canvas: Canvas) -> Field:
    """In multiples of the grain: mill scale, rust, pits, grinding marks and spatter."""
    shape, mm = canvas.shape, canvas.mm
    marks = canvas.blank()
    if rng.random() < 0.5:
        size = log_uniform(rng, 0.5, 2.5) * mm
        rust = sum(0.6**i * smooth_noise(rng, shape, *[max(size / 2**i, 2)] * 2) for i in range(3))
        patches = np.tanh(smooth_noise(rng, shape, 6 * mm, 9 * mm) + rng.uniform(-0.5, 1.5)) + 1
        marks += log_uniform(rng, 0.1, 1.5) * patches * rust
    if rng.random() < 0.25:
        for _ in range(rng.integers(2, 40)):
            pit = lump(rng, max(log_uniform(rng, 0.6, 3) * mm, 3), rng.uniform(1, 2), 0.15) ** 2
            add_at(marks, -log_uniform(rng, 0.7, 5) * pit, *rng.uniform(0, shape[::-1]))
    marks *= (3 * (np.abs(canvas.across()) - 1.08)).clip(0, 1)
    if rng.random() < 0.15:
        side = int(1.5 * max(shape))
        streaks = smooth_noise(rng, (side, side), max(rng.uniform(0.4, 1) * mm, 2), 8 * mm)
        streaks = turned(streaks, rng.uniform(0, 180))
        add_at(marks, log_uniform(rng, 0.1, 0.5) * streaks, shape[1] / 2, shape[0] / 2)
    if rng.random() < 0.25:
        marks += _tape(rng, canvas)
    for _ in range(rng.poisson(rng.choice([0, 1, 5]))):
        size_mm = log_uniform(rng, 1.1, 6)
        drop = lump(rng, max(size_mm * mm, 3), rng.uniform(1, 1.5), 0.04)
        drop = blurred(np.pad(drop ** rng.uniform(1, 2.5), 5), 0.12 * mm)
        add_at(marks, size_mm * log_uniform(rng, 0.6, 8) * drop, *rng.uniform(0, shape[::-1]))
    return marks


def _tape(rng: Generator, canvas: Canvas) -> Field:
    """The edges of sticky tape, or the seam of a quality indicator's pouch."""
    field = canvas.blank()
    for _ in range(rng.integers(1, 4)):
        sheet = np.ones([int(rng.uniform(8, 50) * canvas.mm) for _ in range(2)], np.float32)
        if rng.random() < 0.5:
            seam = max(int(rng.uniform(0.4, 3) * canvas.mm), 1)
            sheet[seam:-seam, seam:-seam] = rng.uniform(0, 0.7)
        sheet = log_uniform(rng, 0.4, 3) * turned(sheet, rng.normal(0, 3))
        add_at(field, sheet, *rng.uniform(0, canvas.shape[::-1]))
    return field


def wires(rng: Generator, canvas: Canvas) -> Field:
    """A quality indicator's, in multiples of the grain."""
    height, width = canvas.shape
    field, first_x = canvas.blank(), rng.uniform(0, width)
    pitch = random_sign(rng) * rng.uniform(3, 6.5) * canvas.mm
    thickest, strength = log_uniform(rng, 0.2, 1) * canvas.mm, log_uniform(rng, 2, 25)
    lean = rng.normal(0, 0.08) if rng.random() < 0.85 else rng.uniform(-1, 1)
    top, bottom = rng.uniform(-0.5, 0.3) * height, rng.uniform(0.7, 1.5) * height
    for index in range(7):
        wire, x = np.zeros(canvas.shape, np.uint8), first_x + index * pitch
        ends = np.array([[x, top], [x + (lean + rng.normal(0, 0.01)) * (bottom - top), bottom]])
        thickness = max(round(0.8 * thickest * 0.8**index), 1)
        cv2.polylines(
            wire, [(16 * ends).astype(np.int32)], False, (255,), thickness, cv2.LINE_AA, 4
        )
        field += wire * np.float32(strength * 0.7**index / 255)
    return field


def blemishes(rng: Generator, canvas: Canvas) -> Field:
    """Dust, hairs, scratches and a scanner's streaks, in multiples of the grain.

    They lie on the film, so they are sharper than anything that the rays have drawn.
    """
    height, width = canvas.shape
    field = canvas.blank()
    for _ in range(rng.poisson(rng.choice([1, 8]))):
        speck = lump(rng, max(rng.uniform(0.08, 0.22) * canvas.mm, 1.3), rng.uniform(1, 2), 0.1)
        strength = log_uniform(rng, 3, 20) * (1 if rng.random() < 0.6 else -1)
        add_at(field, strength * speck, *rng.uniform(0, (width, height)))
    for _ in range(rng.poisson(0.7)):
        count = max(int(log_uniform(rng, 0.5, 15) * canvas.mm / 2), 3)
        heading = rng.uniform(0, 7) + rng.choice([0.03, 0.8]) * wander(rng, count, 8)
        points = 2 * np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)
        points += rng.uniform(0, (width, height))
        hair = np.zeros(canvas.shape, np.uint8)
        cv2.polylines(hair, [(16 * points).astype(np.int32)], False, (255,), 1, cv2.LINE_AA, 4)
        field += hair * np.float32(log_uniform(rng, 1.5, 12) / 255)
    return field
