"""Sound weld metal, from a machine's smooth bead to a hand weld's heap of drops."""

import math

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
from pipeline.simulate.scenes.canvas import Canvas, overlap

# Rows in which a run's history is kept, from one side of it to the other.
_LANES = 64


def weld_metal(rng: Generator, canvas: Canvas) -> Field:
    """Its thickness, about 1 at the crown."""
    roughness = log_uniform(rng, 0.03, 0.4) if rng.random() < 0.3 else log_uniform(rng, 0.4, 2.6)
    count = int(rng.choice([1, 2, 3, 4], p=[0.55, 0.25, 0.12, 0.08]))
    share = 1 if count == 1 else min(rng.uniform(1.15, 1.6) / count, 0.8)
    runs = [
        rng.uniform(0.7, 1) * _run(rng, canvas, offset * (1 - share), share, roughness)
        for offset in np.linspace(-1, 1, count)
    ]
    # Runs melt into one another, so their heights neither add nor leave a sharp groove.
    power = rng.uniform(1.2, 3.5)
    metal = runs[0] if count == 1 else sum(run**power for run in runs) ** (1 / power)
    if rng.random() < 0.7:
        is_second_cap = rng.random() < 0.25
        share = rng.uniform(0.6, 1) if is_second_cap else rng.uniform(0.18, 0.45)
        root = _run(rng, canvas, rng.uniform(-0.25, 0.25), share, roughness * rng.uniform(1, 2))
        comes_and_goes = 1 + 0.5 * min(roughness, 1.5) * wander(rng, len(root[0]), 14 * canvas.mm)
        metal = metal + log_uniform(rng, 0.1, 1.8) * root * comes_and_goes.clip(0)
    return as_field(metal)


def _run(rng: Generator, canvas: Canvas, offset: float, share: float, roughness: float) -> Field:
    half_px = share * canvas.half_width_px
    stray = 0.08 * min(roughness, 1.2) * wander(rng, canvas.shape[1], 12 * canvas.mm)
    if roughness > 0.4 and rng.random() < 0.4:
        centre_y = canvas.centre_y + offset * canvas.half_width_px + stray * half_px
        height = _drops(rng, canvas.shape, as_field(centre_y), half_px, roughness)
    else:
        across = as_field((canvas.across() - offset) / share + stray)
        band = np.flatnonzero((np.abs(across[:, ::16]) < 1.5).any(axis=1))
        height = canvas.blank()
        if len(band):
            rows = slice(band[0], band[-1] + 1)
            height[rows] = _rippled(rng, across[rows], half_px, canvas.mm, roughness)
    return blurred(height, log_uniform(rng, 0.04, 0.3) * canvas.mm)


def _rippled(rng: Generator, across: Field, half_px: float, mm: float, roughness: float) -> Field:
    """Each point froze on the pool's trailing edge: a crescent, or a chevron at speed."""
    length, margin = across.shape[1], int(5 * half_px) + 2
    track = _LANES, length + 2 * margin
    inside = across.clip(-1.5, 1.5)
    trail = log_uniform(rng, 0.15, 2) * np.abs(inside - rng.uniform(-0.3, 0.3)) ** rng.uniform(
        1.2, 2.4
    )
    trail += rng.uniform(-0.4, 0.4) * inside
    trail += rng.uniform(0, 0.12) * smooth_noise(rng, across.shape, 0.6 * half_px, half_px)
    frozen_at = as_field(np.arange(length) + margin + random_sign(rng) * half_px * trail)
    lane = as_field((inside + 1.5) * (_LANES / 3))

    def on_bead(history: Field) -> Field:
        return as_field(
            cv2.remap(history, frozen_at, lane, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        )

    weave = _shingles(rng, track, log_uniform(rng, 2, 7) * mm)
    fine = _shingles(rng, track, max(log_uniform(rng, 0.6, 2) * mm, 4))
    lumps = smooth_noise(rng, track, rng.uniform(5, 14), log_uniform(rng, 2.5, 9) * mm)
    ripple = log_uniform(rng, 0.015, 0.09) * weave + log_uniform(rng, 0.003, 0.025) * fine
    swell = 0.09 * wander(rng, track[1], 20 * mm)
    crown = np.exp(swell + roughness * (ripple + rng.uniform(0.02, 0.09) * lumps))
    toes = 1 + (0.02 + 0.05 * min(roughness, 1)) * smooth_noise(rng, track, _LANES / 2, 7 * mm)
    toes += rng.uniform(0, 0.07) * min(roughness, 1.3) * cv2.blur(weave, (int(mm) + 1, 1))
    profile = np.maximum(1 - np.abs(across / on_bead(toes)) ** rng.uniform(1.8, 5), 0)
    return as_field(profile ** rng.uniform(0.6, 1.8) * on_bead(as_field(crown)))


def _shingles(rng: Generator, shape: tuple[int, int], pitch_px: float) -> Field:
    """Waves of uneven pitch and height that fade in and out, and may be steep on one side."""
    pace = np.exp(0.5 * wander(rng, shape[1], 1.5 * pitch_px))
    phase = np.cumsum(pace) * (2 * np.pi / pitch_px)
    phase = as_field(phase + rng.uniform(0.2, 1.6) * smooth_noise(rng, shape, 14, 1.5 * pitch_px))
    steepness = rng.uniform(0.2, 0.85)
    waves = np.arctan2(steepness * np.sin(phase), 1 - steepness * np.cos(phase)) / steepness
    strength = 0.8 + 0.55 * smooth_noise(rng, shape, 10, 1.5 * pitch_px)
    rest = 0.5 * smooth_noise(rng, shape, 10, 0.7 * pitch_px)
    return as_field(random_sign(rng) * waves * strength + rest)


def _drops(
    rng: Generator, shape: tuple[int, int], centre_y: Field, half_px: float, roughness: float
) -> Field:
    """Domes that overlap, with creases between them and scalloped toes."""
    power, total = rng.uniform(2, 7), np.zeros(shape, np.float32)
    stretch, pitch = log_uniform(rng, 0.6, 2), rng.uniform(0.35, 1.2)
    unevenness, roundness = 0.1 * min(roughness, 1.8), rng.uniform(0.55, 1.3)
    lean, x = rng.uniform(-0.6, 0.6) * (rng.random() < 0.5), -half_px
    while x < shape[1] + half_px:
        tall = half_px * math.exp(unevenness * rng.normal())
        long = tall * stretch * math.exp(unevenness * rng.normal())
        reach_x, reach_y = int(long + abs(lean) * tall) + 1, int(tall) + 1
        ys = np.arange(-reach_y, reach_y + 1, dtype=np.float32)[:, None]
        xs = np.arange(-reach_x, reach_x + 1, dtype=np.float32)
        dome = np.maximum(1 - ((xs + lean * ys) / long) ** 2 - (ys / tall) ** 2, 0)
        dome = dome ** (roundness * power) * math.exp(power * 1.3 * unevenness * rng.normal())
        y = centre_y[int(np.clip(x, 0, shape[1] - 1))] + unevenness * half_px * rng.normal()
        window, part = overlap(shape, as_field(dome), int(x) - reach_x, int(y) - reach_y)
        total[window] += part
        x += max(pitch * half_px * stretch * rng.uniform(0.5, 1.4), 4)
    return as_field(total ** (1 / power))
