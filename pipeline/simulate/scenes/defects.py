"""Defects of every length and strength, down to those that barely show above the grain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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
from pipeline.simulate.scenes.canvas import Canvas, turned
from pipeline.simulate.shapes import lump, strip


@dataclass(frozen=True)
class Shape:
    """One defect's depth, from 0 to 1, and its place."""

    depth: Field
    x: float
    offset: float
    """From the joint, in half widths of the bead."""


@dataclass(frozen=True)
class DefectKind:
    name: str
    share: float
    shapes: Callable[[Generator, Canvas], Iterator[Shape]]
    is_linear: bool = False
    is_dark: bool = True
    least_to_clutter: float = 2.2
    """How far it must stand out from the bead's own relief. Soft shapes need more than sharp."""


def _pores(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """One alone, a cluster, or a row along the weld."""
    count = int(rng.choice([1, 1, 1, 1, 1, 1, 3, 3, 8, 16, 36]))
    x, offset = rng.uniform(0, canvas.shape[1]), rng.uniform(-0.75, 0.75)
    spread_x, spread = log_uniform(rng, 1.5, 12) * canvas.mm, rng.choice([0.03, 0.25])
    largest = log_uniform(rng, 0.45, 2) if count > 1 or rng.random() < 0.8 else rng.uniform(2, 6)
    for _ in range(count):
        size = max(largest * log_uniform(rng, 0.5 if count > 1 else 0.8, 1), 0.3) * canvas.mm
        size = max(min(size, canvas.half_width_px), 2.5)
        depth = lump(rng, size, log_uniform(rng, 1, 1.8), rng.uniform(0, 0.1))
        place = float(np.clip(offset + rng.normal(0, spread), -0.85, 0.85))
        yield Shape(
            depth ** rng.uniform(0.5, 1.6),
            x + rng.normal(0, spread_x),
            place,
        )


def _slag(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """Ragged pockets and worm holes, often strung out along one side of the root."""
    count = int(rng.choice([1, 1, 3, 7]))
    x, offset = rng.uniform(0, canvas.shape[1]), rng.uniform(-0.65, 0.65)
    for _ in range(count):
        length = max(log_uniform(rng, 1, 14 if count == 1 else 6) * canvas.mm, 6)
        breadth = max(min(log_uniform(rng, 0.35, 2) * canvas.mm, length / 1.4), 2.5)
        depth = strip(
            rng,
            length,
            breadth,
            meander_px=rng.uniform(0, 0.4) * breadth,
            raggedness=rng.uniform(0.05, 0.45),
            taper=rng.uniform(2, 5),
        )
        grit = max(breadth / 2, 2)
        depth *= np.exp(rng.uniform(0, 0.3) * smooth_noise(rng, depth.shape, grit, 2 * grit))
        is_askew = length < 5 * canvas.mm and rng.random() < 0.3
        depth = turned(depth, rng.uniform(-90, 90) if is_askew else rng.normal(0, 5))
        yield Shape(depth, x, offset + rng.normal(0, 0.04))
        x += length + log_uniform(rng, 1, 10) * canvas.mm


def _cracks(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """Along the weld, across it, or at any angle in a crater."""
    way = rng.choice(["along", "across", "any"], p=[0.5, 0.4, 0.1])
    longest = {"along": 60 * canvas.mm, "across": 1.8 * canvas.half_width_px, "any": 7 * canvas.mm}
    length = int(log_uniform(rng, max(longest[way] / 6, 16), max(longest[way], 17)))
    path = rng.uniform(0, 0.6) * canvas.mm * wander(rng, length, 7 * canvas.mm, 0.35)
    path += rng.uniform(0, 0.12) * canvas.mm * wander(rng, length, 1.1 * canvas.mm, 0.6)
    strength = _fading(rng, length, canvas.mm, rng.uniform(0.1, 0.55))
    gape_mm = log_uniform(rng, 0.03, 0.2) if rng.random() < 0.85 else rng.uniform(0.2, 0.55)
    sigma_px = gape_mm * canvas.mm * (0.4 + 0.6 * strength / strength.max())
    lines = [(path, strength)]
    for _ in range(rng.poisson(0.5)):
        past = random_sign(rng) * (np.arange(length) - rng.uniform(0, length))
        reach = rng.uniform(1, 5) * canvas.mm
        fork = path + past.clip(0, reach) * rng.uniform(-0.6, 0.6) + 0.5 * wander(rng, length, 6)
        lines.append((fork, strength * (past > 0) * (1 - past / reach).clip(0, 0.8)))
    depth = _lines(lines, as_field(sigma_px))
    angle = {"along": rng.normal(0, 2), "across": rng.normal(90, 13), "any": rng.uniform(0, 180)}
    offset = rng.uniform(-0.8, 0.8) if way == "along" else rng.uniform(-0.2, 0.2)
    yield Shape(turned(depth, angle[way]), rng.uniform(0, canvas.shape[1]), offset)


def _lack_of_fusion(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """A thin line as straight as the edge that was not melted. It may be broken or beaded."""
    length = int(max(log_uniform(rng, 3, 90) * canvas.mm, 16))
    path = rng.uniform(0, 0.08) * canvas.mm * wander(rng, length, 5 * canvas.mm)
    path += as_field(rng.normal(0, 0.006) * np.arange(length))
    strength = _fading(rng, length, canvas.mm, rng.uniform(0.1, 0.7))
    swelling = np.exp(rng.uniform(0, 0.35) * wander(rng, length, 1.2 * canvas.mm))
    depth = _lines([(path, strength)], log_uniform(rng, 0.03, 0.22) * canvas.mm * swelling)
    offset = rng.normal(0, 0.08) if rng.random() < 0.5 else rng.uniform(-0.7, 0.7)
    yield Shape(depth, rng.uniform(0, canvas.shape[1]), offset)


def _incomplete_penetration(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """The open root gap, with two straight edges."""
    length = int(max(log_uniform(rng, 4, 70) * canvas.mm, 16))
    gap = max(min(log_uniform(rng, 0.4, 2.5) * canvas.mm, canvas.half_width_px / 2), 3)
    ragged = rng.uniform(0, 0.15)
    depth = strip(rng, length, gap, meander_px=0.04 * gap, raggedness=ragged, taper=10)
    depth = np.tanh(log_uniform(rng, 1.5, 8) * depth)
    depth *= _fading(rng, length, canvas.mm, log_uniform(rng, 0.03, 0.6))
    yield Shape(as_field(depth), rng.uniform(0, canvas.shape[1]), rng.normal(0, 0.08))


def _undercut(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """A groove at a toe or beside the root, steep on the side of the weld metal."""
    length = int(max(log_uniform(rng, 3, 40) * canvas.mm, 16))
    breadth = max(log_uniform(rng, 0.5, 1.6) * canvas.mm, 3)
    path = rng.uniform(0.05, 0.3) * canvas.mm * wander(rng, length, 4 * canvas.mm)
    rows = np.arange(-2.5 * breadth - 6, 2.5 * breadth + 6)[:, None] - path
    soft = 0.5 * breadth * np.exp(0.3 * wander(rng, length, 3 * canvas.mm))
    profile = np.exp(-0.5 * (rows / np.where(rows < 0, rng.uniform(0.2, 0.6) * soft, soft)) ** 2)
    side = random_sign(rng)
    depth = (profile * _fading(rng, length, canvas.mm, rng.uniform(0.3, 0.7)))[::side]
    offset = rng.uniform(0.95, 1.1) if rng.random() < 0.65 else rng.uniform(0.2, 0.45)
    yield Shape(as_field(depth), rng.uniform(0, canvas.shape[1]), side * offset)


def _root_concavity(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    """A broad hollow in the root, or a hole burnt through it, whose edge may be quite sharp."""
    if rng.random() < 0.5:
        size = max(min(log_uniform(rng, 2.5, 12) * canvas.mm, 1.6 * canvas.half_width_px), 6)
        hole = lump(rng, size, 1 + rng.random() ** 2, rng.uniform(0, 0.1))
        depth = np.tanh(log_uniform(rng, 2, 20) * hole**2)
        yield Shape(as_field(depth), rng.uniform(0, canvas.shape[1]), rng.normal(0, 0.12))
        return
    breadth = max(min(rng.uniform(2, 6) * canvas.mm, canvas.half_width_px), 6)
    length = breadth * log_uniform(rng, 1, 7)
    depth = strip(rng, length, breadth, meander_px=0.08 * breadth, raggedness=0.2, taper=2.5)
    depth *= np.exp(0.2 * smooth_noise(rng, depth.shape, breadth, 0.6 * breadth))
    depth *= (1 + rng.uniform(0, 0.3) * wander(rng, depth.shape[1], 0.5 * breadth)).clip(0)
    depth = blurred(np.pad(depth ** rng.uniform(1, 2), 8), rng.uniform(0.05, 0.25) * canvas.mm)
    yield Shape(depth, rng.uniform(0, canvas.shape[1]), rng.normal(0, 0.12))


def _tungsten(rng: Generator, canvas: Canvas) -> Iterator[Shape]:
    x, offset = rng.uniform(0, canvas.shape[1]), rng.uniform(-0.6, 0.6)
    for _ in range(rng.choice([1, 1, 1, 4])):
        size = max(0.3 * 7 ** (rng.random() ** 1.6) * canvas.mm, 3)
        depth = lump(rng, size, log_uniform(rng, 1, 1.8), rng.uniform(0.03, 0.2))
        place = x + rng.normal(0, 1.5) * canvas.mm, offset + rng.normal(0, 0.12)
        yield Shape(depth ** rng.uniform(0.4, 1), *place)


def _fading(rng: Generator, length: int, mm: float, unevenness: float) -> Field:
    """A line's strength along it. An uneven one drops out for stretches."""
    strength = 1 + 1.2 * unevenness * wander(rng, length, log_uniform(rng, 1.5, 9) * mm, 0.6)
    ends = 1 - np.abs(np.linspace(-1, 1, length)) ** rng.uniform(3, 14)
    return as_field(strength.clip(0.03) * ends)


def _lines(lines: list[tuple[Field, Field]], sigma_px: Field) -> Field:
    """Each is its row and its strength in every column."""
    sigma_px = np.maximum(sigma_px, 0.5)
    paths, reach = np.array([path for path, _ in lines]), 3 * sigma_px.max() + 1
    rows = np.arange(paths.min() - reach, paths.max() + reach)[:, None]
    drawn = [own * np.exp(-0.5 * ((rows - path) / sigma_px) ** 2) for path, own in lines]
    return as_field(np.max(drawn, axis=0))


DEFECT_KINDS = (
    DefectKind("pore", 0.2, _pores),
    DefectKind("slag", 0.12, _slag),
    DefectKind("crack", 0.18, _cracks, is_linear=True, least_to_clutter=1.8),
    DefectKind("lack_of_fusion", 0.17, _lack_of_fusion, is_linear=True, least_to_clutter=1.5),
    DefectKind("incomplete_penetration", 0.07, _incomplete_penetration, is_linear=True),
    DefectKind("undercut", 0.06, _undercut, is_linear=True, least_to_clutter=3.5),
    DefectKind("root_concavity", 0.08, _root_concavity, least_to_clutter=3),
    DefectKind("tungsten", 0.12, _tungsten, is_dark=False, least_to_clutter=4),
)
