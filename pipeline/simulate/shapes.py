"""The form of each flaw: its extent along the beam, from 0 to 1, on a small patch of pixels.

Every function takes the pixel size and the greatest length, in pixels, that there is room for.
"""

import math

import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import Field, as_field, log_uniform, smooth_noise, wander


def pore(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    diameter = _size_px(rng, (0.35, 2.2), mm_per_px, room_px / 2)
    return lump(rng, diameter, stretch=log_uniform(rng, 1, 1.5), irregularity=0.04)


def clustered_porosity(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    length = _size_px(rng, (5, 11), mm_per_px, room_px, least_px=16)
    spread = np.array([min(length * rng.uniform(0.5, 0.8), 5.5 / mm_per_px), length])
    largest = max(min(1.1 / mm_per_px, length / 5), 3.5)
    depth = np.zeros((spread + 3 * largest + 6).astype(int), np.float32)
    for _ in range(rng.integers(6, 12) + int(1.5 * length * mm_per_px)):
        size = log_uniform(rng, 0.35, 1)
        bubble = math.sqrt(size) * lump(rng, max(size * largest, 2.5), rng.uniform(1, 1.5), 0.05)
        angle, radius = rng.uniform(0, 2 * math.pi), rng.random() ** 0.6 / 2
        offset = spread * radius * (math.sin(angle), math.cos(angle))
        top, left = ((np.subtract(depth.shape, bubble.shape)) / 2 + offset).astype(int)
        depth[top : top + bubble.shape[0], left : left + bubble.shape[1]] += bubble
    return as_field(np.tanh(depth))


def slag(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    """A ragged pocket of uneven density, drawn out along the weld."""
    length = _size_px(rng, (2.5, 10), mm_per_px, room_px, least_px=10)
    breadth = _size_px(rng, (0.8, 1.8), mm_per_px, length / 2, least_px=4)
    depth = strip(rng, length, breadth, meander_px=0.2 * breadth, raggedness=0.3, taper=2.5)
    grit = max(breadth / 2, 2)
    return as_field(depth * np.exp(0.2 * smooth_noise(rng, depth.shape, grit, 1.5 * grit)))


def longitudinal_crack(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    return _crack(rng, _size_px(rng, (6, 16), mm_per_px, room_px, least_px=16), mm_per_px)


def transverse_crack(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    return _crack(rng, _size_px(rng, (4, 9), mm_per_px, room_px, least_px=12), mm_per_px).T


def incomplete_penetration(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    """The unfilled root gap, whose edges are as straight as they were machined."""
    length = _size_px(rng, (7, 18), mm_per_px, room_px, least_px=16)
    gap = _size_px(rng, (0.45, 1.1), mm_per_px, length / 4, least_px=4)
    depth = strip(rng, length, gap, meander_px=0.04 * gap, raggedness=0.08, taper=8)
    columns = depth.shape[1]
    unfilled = np.exp(0.25 * wander(rng, columns, 3 * gap, roughness=0.7))
    return as_field(np.tanh(2 * depth) * unfilled * (1 - np.linspace(-1, 1, columns) ** 4))


def tungsten(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    """A sharp-edged chip of the electrode."""
    radius = _size_px(rng, (0.4, 1.8), mm_per_px, room_px / 2) / 2
    reach = math.ceil(2 * radius)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    faces = int(rng.integers(5, 8))
    normals = (np.arange(faces) + rng.uniform(-0.3, 0.3, faces) + rng.random()) * 2 * np.pi / faces
    inside_px = np.min(
        [radius * rng.uniform(0.7, 1.15) - x * np.cos(a) - y * np.sin(a) for a in normals], axis=0
    )
    return as_field(np.clip((inside_px + 0.5) / (0.5 * radius), 0, 1))


def excess_penetration(rng: Generator, mm_per_px: float, room_px: float) -> Field:
    """Metal that sagged through the root: a single drop, or a lumpy stretch."""
    breadth = _size_px(rng, (2, 3.8), mm_per_px, room_px / 3)
    if rng.random() < 0.45:
        return lump(rng, breadth, rng.uniform(1, 1.3), irregularity=0.06) ** 2
    length = min(breadth * rng.uniform(2, 4), room_px)
    depth = strip(rng, length, breadth, meander_px=0.05 * breadth, raggedness=0.15, taper=3)
    return as_field(depth**2 * np.exp(0.15 * wander(rng, depth.shape[1], breadth)))


def _size_px(
    rng: Generator,
    range_mm: tuple[float, float],
    mm_per_px: float,
    most_px: float,
    least_px: float = 4,
) -> float:
    low, high = (max(min(size / mm_per_px, most_px), least_px) for size in range_mm)
    return log_uniform(rng, low, high)


def lump(rng: Generator, diameter_px: float, stretch: float, irregularity: float) -> Field:
    """The chord through an ellipsoid with a dented outline, at any angle."""
    reach = math.ceil(diameter_px / 2 * math.sqrt(stretch) * (1 + 3 * irregularity)) + 1
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1] + rng.uniform(-0.5, 0.5, (2, 1, 1))
    angle = np.arctan2(y, x) + rng.uniform(0, math.pi)
    outline = diameter_px / 2 / np.sqrt(np.cos(angle) ** 2 / stretch + np.sin(angle) ** 2 * stretch)
    for lobes in (3, 4, 5):
        outline *= 1 + irregularity * rng.random() * np.cos(lobes * angle + rng.uniform(0, 7))
    return as_field(np.sqrt(np.maximum(1 - (np.hypot(y, x) / outline) ** 2, 0)))


def strip(
    rng: Generator,
    length_px: float,
    breadth_px: float,
    *,
    meander_px: float,
    raggedness: float,
    taper: float,
) -> Field:
    """The chord through a horizontal tube. A higher `taper` gives blunter ends."""
    columns = int(length_px)
    reach = math.ceil(breadth_px + 3 * meander_px)
    axis = meander_px * wander(rng, columns, 3 * breadth_px) + rng.uniform(-0.5, 0.5)
    radius = breadth_px / 2 * np.exp(raggedness * wander(rng, columns, 1.5 * breadth_px))
    across = (np.arange(-reach, reach + 1)[:, None] - axis) / radius
    along = np.abs(np.linspace(-1, 1, columns))
    return as_field(np.sqrt(np.maximum(1 - across**2 - along**taper, 0)))


def _crack(rng: Generator, length_px: float, mm_per_px: float) -> Field:
    """A jagged hairline that closes towards its tips, and sometimes forks."""
    columns = int(length_px)
    path = 0.026 * length_px * wander(rng, columns, length_px / 2.5)
    path += 0.06 / mm_per_px * wander(rng, columns, 0.8 / mm_per_px, roughness=0.8)
    path += as_field(rng.uniform(-0.14, 0.14) * np.arange(columns))
    gape = np.exp(0.25 * wander(rng, columns, columns / 6, roughness=0.8))
    opening = gape * (1 - np.linspace(-1, 1, columns) ** 6)
    branches = [(path, opening)]
    if rng.random() < 0.35:
        past_fork = np.maximum(np.arange(columns) - columns * rng.uniform(0.55, 0.75), 0)
        fork = path + past_fork * rng.choice([-0.35, 0.35]) + 0.5 * wander(rng, columns, 6)
        branches.append((fork, 0.7 * opening * (past_fork > 0)))
    sigma_px = np.maximum(rng.uniform(0.06, 0.13) / mm_per_px * opening, 0.6)
    paths, reach = np.array([line for line, _ in branches]), 3 * sigma_px.max()
    rows = np.arange(paths.min() - reach, paths.max() + reach + 1)[:, None]
    lines = [depth * np.exp(-0.5 * ((rows - line) / sigma_px) ** 2) for line, depth in branches]
    return as_field(np.max(lines, axis=0))[:, :: rng.choice([-1, 1])]
