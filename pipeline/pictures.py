"""Lossless picture files. In memory and on disk alike, R, G and B are channels 1, 2 and 3."""

from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray


def encode_png(pixels: NDArray[Any]) -> bytes:
    """A PNG of a grey (8 or 16 bit) or three-channel picture."""
    # Film grain hardly compresses, so higher levels only cost time.
    return bytes(imagecodecs.png_encode(np.ascontiguousarray(pixels), level=1))


def decode_png(data: bytes) -> NDArray[Any]:
    """Reads back what `encode_png` wrote. Users' files go through `pipeline.films` instead."""
    return np.asarray(imagecodecs.png_decode(data))
