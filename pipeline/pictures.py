"""Lossless picture files. In memory and on disk alike, R, G and B are channels 1, 2 and 3."""

import io
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import putchunk

POLARITY_KEYWORD = "Radiograph polarity"
_HEADER_BYTES = 33


def encode_png(pixels: NDArray[Any], *, in_film_polarity: bool = False) -> bytes:
    """A PNG of a grey (8 or 16 bit) or three-channel picture, which may state its polarity."""
    # Film grain hardly compresses, so higher levels only cost time.
    png = bytes(imagecodecs.png_encode(np.ascontiguousarray(pixels), level=1))
    if not in_film_polarity:
        return png
    chunk = io.BytesIO()
    putchunk(chunk, b"tEXt", f"{POLARITY_KEYWORD}\0film".encode())
    return png[:_HEADER_BYTES] + chunk.getvalue() + png[_HEADER_BYTES:]


def decode_png(data: bytes) -> NDArray[Any]:
    """Reads back what `encode_png` wrote. Users' files go through `pipeline.films` instead."""
    return np.asarray(imagecodecs.png_decode(data))
