"""A film as the segmenter sees it: its relief, in multiples of the grain.

So neither the exposure, the bit depth nor the window of the file makes any difference.
"""

import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]

NETWORK_FILE = Path(__file__).with_name("segmenter.onnx")
MM_PER_PX = 0.08
GRAIN_BLOCK_PX = 12
# Blank margins have no grain, and their specks must not become defects.
LEAST_GRAIN_SHARE = 0.5
LEAST_GRAIN = 0.2
"""In the film's own levels. Rounding to whole levels leaves about this much."""


def relief_of(film: Field) -> Field:
    """2 × height × width: the fine detail, and the shape of the bead under it."""
    small = _shrunk(film, 4)
    near = cv2.GaussianBlur(small, (0, 0), 1.5)
    far = sized_like(cv2.GaussianBlur(_shrunk(small, 2), (0, 0), 5), near)
    gain = 1 / sized_like(_grain(film), near)
    fine = (film - sized_like(near, film)) * sized_like(gain / 3, film)
    coarse = sized_like(_compressed((near - far) * gain / 8), film)
    return np.stack([_compressed(fine), coarse])


def _compressed(field: NDArray[Any]) -> Field:
    """Nearly linear up to 1, and a square root beyond, so that a deep defect keeps its shape."""
    return np.asarray(field / np.sqrt(1 + np.abs(field)), np.float32)


def _grain(film: Field) -> Field:
    """The mean size of the finest detail, which defects hardly change, in each block."""
    detail = cv2.absdiff(film, cv2.blur(film, (5, 5)))
    grain = cv2.blur(cv2.medianBlur(_shrunk(detail, GRAIN_BLOCK_PX), 5), (3, 3))
    least = max(LEAST_GRAIN_SHARE * float(np.median(grain)), LEAST_GRAIN)
    return np.asarray(np.maximum(grain, least), np.float32)


def _shrunk(field: NDArray[Any], factor: int) -> Field:
    size = [math.ceil(side / factor) for side in field.shape[::-1]]
    return np.asarray(cv2.resize(field, size, interpolation=cv2.INTER_AREA), np.float32)


def sized_like(field: NDArray[Any], like: NDArray[Any]) -> Field:
    return np.asarray(cv2.resize(field, like.shape[::-1]), np.float32)
