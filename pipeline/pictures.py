"""Lossless picture files. In memory and on disk alike, R, G and B are channels 1, 2 and 3."""

import hashlib
import io
import re
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL.PngImagePlugin import putchunk

POLARITY_KEYWORD = "Radiograph polarity"
_HEADER_BYTES = 33
_SOURCE_KEYWORD = "Source picture"
_STAMP = re.compile(
    rb"\x89PNG.{%d}tEXt%s\0([0-9a-f]{64}) ([0-9a-f]{64}).{4}"
    % (_HEADER_BYTES, _SOURCE_KEYWORD.encode()),
    re.DOTALL,
)
_HEAD_BYTES = 256


def encode_png(pixels: NDArray[Any], *, in_film_polarity: bool = False) -> bytes:
    """A PNG of a grey (8 or 16 bit) or three-channel picture, which may state its polarity."""
    # Film grain hardly compresses, so higher levels only cost time.
    png = bytes(imagecodecs.png_encode(np.ascontiguousarray(pixels), level=1))
    return _with_text(png, POLARITY_KEYWORD, "film") if in_film_polarity else png


def _with_text(png: bytes, keyword: str, text: str) -> bytes:
    chunk = io.BytesIO()
    putchunk(chunk, b"tEXt", f"{keyword}\0{text}".encode())
    return png[:_HEADER_BYTES] + chunk.getvalue() + png[_HEADER_BYTES:]


def stamped(png: bytes, source_sha256: str) -> bytes:
    """Names the picture that this one was made from by flipping, windowing or a recipe.

    Editors copy such notes, so it also holds the hash of the rest, which any edit breaks.
    """
    own = hashlib.sha256(png[_HEADER_BYTES:]).hexdigest()
    return _with_text(png, _SOURCE_KEYWORD, f"{source_sha256} {own}")


def stamp_of(stream: BinaryIO) -> str | None:
    """The source that `stamped` named, if the file is still as it was then."""
    stream.seek(0)
    stamp = _STAMP.match(stream.read(_HEAD_BYTES))
    if stamp is None:
        return None
    stream.seek(stamp.end())
    own = hashlib.sha256(stream.read()).hexdigest()
    return stamp[1].decode() if own == stamp[2].decode() else None


def decode_png(data: bytes) -> NDArray[Any]:
    """Reads back what `encode_png` wrote. Users' files go through `pipeline.films` instead."""
    return np.asarray(imagecodecs.png_decode(data))
