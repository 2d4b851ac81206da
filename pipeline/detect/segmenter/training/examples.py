"""Simulated scenes, as what goes into the network and what should come out."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipeline.detect.segmenter.inputs import MM_PER_PX, Field, relief_of
from pipeline.simulate.fields import log_uniform
from pipeline.simulate.scenes import DEFECT_KINDS, simulate_scene

CROP_PX = (128, 192)
COARSEST_STRIDE = 8
# A defect of this area weighs 1 in each pixel. Smaller ones weigh more, lest they be ignored.
USUAL_AREA_PX = 400


class Example(NamedTuple):
    """Each is channels × height × width, at strides 1, 2, 4 and 8."""

    relief: Field
    defect: Field
    """Its share of each cell, and how much the cell counts."""
    kind: Field
    """Its index, or -1 where there is no defect."""
    marker: Field

    def crop(self, rng: Generator) -> "Example":
        """Near the weld, and perhaps mirrored."""
        _, height, width = self.marker.shape
        rows, columns = (side // COARSEST_STRIDE for side in CROP_PX)
        top = int(np.clip(rng.normal(height / 2, height / 4.5) - rows / 2, 0, height - rows))
        left = int(np.clip(rng.uniform(-4, width - columns + 4), 0, width - columns))
        down, along = rng.choice([-1, 1], 2)
        parts = []
        for field in self:
            zoom = field.shape[1] // height
            part = field[:, zoom * top : zoom * (top + rows), zoom * left : zoom * (left + columns)]
            parts.append(part[:, ::down, ::along])
        return Example(*parts)


def new_example(rng: Generator) -> Example:
    # An upright weld is turned before it is searched, so most welds are nearly level.
    angles = rng.normal(0, 4), rng.uniform(-50, 50), rng.uniform(-90, 90)
    angle = rng.choice(angles, p=[0.68, 0.25, 0.07])
    # Coarse pictures are not enlarged, and a film that states no scale may be misjudged.
    zoom = log_uniform(rng, 0.7, 1.5) if rng.random() < 0.82 else log_uniform(rng, 1.5, 2.8)
    shape = (256, 640) if abs(angle) < 20 else (384, 384)
    scene = simulate_scene(rng, shape, MM_PER_PX * zoom, angle)

    covered = _shrunk(scene.defects > 0, 2)
    areas = np.bincount(scene.defects.ravel())
    weights = np.sqrt(USUAL_AREA_PX / (areas + 1)).clip(0.5, 4)
    weights[0] = 0
    own_weight = _shrunk(weights[scene.defects], 2) / covered.clip(0.25)
    weight = np.where(covered > 0, own_weight, 1 - _shrunk(scene.doubtful, 2))
    kinds = np.array([-1, *map(DEFECT_KINDS.index, scene.kinds)], np.float32)[scene.defects]
    return Example(
        relief_of(scene.pixels),
        np.stack([(1.5 * covered).clip(0, 1), weight]),
        kinds.reshape(1, shape[0] // 4, 4, shape[1] // 4, 4).max(axis=(2, 4)),
        _shrunk(scene.markers, COARSEST_STRIDE)[None],
    )


def _shrunk(field: NDArray[np.generic], stride: int) -> Field:
    size = [side // stride for side in field.shape[::-1]]
    small = cv2.resize(field.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)
