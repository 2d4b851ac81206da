"""The size of a scene, and the course of the weld across it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.simulate.fields import Field, as_field, log_uniform, random_sign, wander


@dataclass(frozen=True)
class Canvas:
    shape: tuple[int, int]
    mm: float
    """Pixels in a millimetre."""
    centre_y: Field
    """The joint's row in each column."""
    half_width_px: float

    @classmethod
    def random(cls, rng: Generator, shape: tuple[int, int], mm_per_px: float) -> "Canvas":
        height, width = shape
        mm = 1 / mm_per_px
        half_width_px = min(log_uniform(rng, 2.5, 15) * mm, 0.45 * height)
        along = np.arange(width) - width * rng.uniform(0.2, 0.8)
        centre_y = height * rng.uniform(0.4, 0.6) + rng.uniform(0, 0.4) * mm * wander(
            rng, width, 25 * mm
        )
        if rng.random() < 0.25:  # A girth weld, seen at a slant.
            centre_y += random_sign(rng) * along**2 / (2 * log_uniform(rng, 60, 400) * mm)
        return cls(shape, mm, as_field(centre_y), half_width_px)

    def far_side(self, rng: Generator) -> "Canvas":
        """The same girth weld on a pipe's other wall. The two meet towards the pipe's sides."""
        width = self.shape[1]
        radius_px = max(log_uniform(rng, 15, 60) * self.mm, width / 3)
        along = (np.arange(width) - width * rng.random()) / radius_px
        apart = rng.uniform(2, 3.5) * self.half_width_px * np.sqrt((1 - along**2).clip(0))
        return replace(self, centre_y=as_field(self.centre_y + random_sign(rng) * apart))

    def blank(self) -> Field:
        return np.zeros(self.shape, np.float32)

    def across(self) -> Field:
        """Each pixel's distance below the joint, in half widths of the bead."""
        rows = np.arange(self.shape[0], dtype=np.float32)[:, None]
        return as_field((rows - self.centre_y) / self.half_width_px)

    def along_weld(self, patch: Field, left: int, offset_px: float) -> tuple[Field, int]:
        """The patch bent to follow the weld at an offset from the joint, and its top row."""
        rows, columns = patch.shape
        tops = self.centre_y[np.arange(left, left + columns).clip(0, self.shape[1] - 1)]
        tops = tops + offset_px - rows / 2
        top = math.floor(tops.min())
        ys = np.arange(top, math.ceil(tops.max()) + rows + 1)[:, None] - tops
        xs = np.broadcast_to(np.arange(columns), ys.shape)
        return as_field(cv2.remap(patch, as_field(xs), as_field(ys), cv2.INTER_LINEAR)), top


def overlap(
    shape: tuple[int, ...], patch: Field, left: int, top: int
) -> tuple[tuple[slice, slice], Field]:
    """The part of a picture that a patch covers, and the part of the patch that lies on it."""
    y, x = max(top, 0), max(left, 0)
    part = patch[y - top : max(shape[0] - top, 0), x - left : max(shape[1] - left, 0)]
    return (slice(y, y + part.shape[0]), slice(x, x + part.shape[1])), part


def add_at(field: Field, patch: Field, x: float, y: float) -> None:
    """Adds a patch by its centre."""
    left, top = round(x - patch.shape[1] / 2), round(y - patch.shape[0] / 2)
    window, part = overlap(field.shape, patch, left, top)
    field[window] += part


def turned(patch: Field, degrees: float) -> Field:
    rows, columns = patch.shape
    matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, 1)
    size = np.abs(matrix[:, :2]) @ (columns, rows) + 2
    matrix[:, 2] += (size - (columns, rows)) / 2
    return as_field(cv2.warpAffine(patch, matrix, (int(size[0]), int(size[1]))))
