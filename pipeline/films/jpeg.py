"""JPEG streams of 8 to 16 bits, lossy or lossless, alone or inside a DICOM file."""

import struct
from typing import Any, BinaryIO, NamedTuple

import imagecodecs
from numpy.typing import NDArray

from pipeline.errors import InputError

_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_LOSSLESS_FRAME = 0xC3
_TAG_MARKERS = (0xE0, 0xE1)
_JFIF_UNITS_PER_INCH = {1: 1, 2: 2.54}
_START_OF_SCAN = 0xDA
_END_OF_IMAGE = b"\xff\xd9"
_MAX_HEADER_STEPS = 100_000


class JpegHeader(NamedTuple):
    bits: int
    height: int
    width: int
    channels: int
    lossless: bool
    scan_offset: int
    exif: bytes
    dpi: tuple[float, float] | None
    """As the JFIF segment has it."""


def read_jpeg_header(stream: BinaryIO) -> JpegHeader:
    """Pillow would do, but it refuses anything deeper than 8 bits."""
    stream.seek(2)
    frame, exif, dpi = None, b"", None
    for _ in range(_MAX_HEADER_STEPS):
        lead, marker, length = struct.unpack(">BBH", stream.read(4))
        if lead != 0xFF or marker in (0x00, 0xFF):  # Padding between segments.
            stream.seek(-3, 1)
            continue
        end = stream.tell() + length - 2
        if marker in _FRAME_MARKERS:
            frame = (*struct.unpack(">BHHB", stream.read(6)), marker == _LOSSLESS_FRAME)
        elif marker in _TAG_MARKERS:
            segment = stream.read(max(length - 2, 0))
            exif = exif or segment * segment.startswith(b"Exif\0\0")
            dpi = dpi or _jfif_dpi(segment)
        elif marker == _START_OF_SCAN and frame:
            return JpegHeader._make((*frame, end, exif, dpi))
        stream.seek(end)
    raise InputError("The JPEG data is damaged: its header leads to no picture.")


def _jfif_dpi(segment: bytes) -> tuple[float, float] | None:
    name, unit, across, down = struct.unpack_from(">5s2xBHH", segment.ljust(12))
    per_inch = _JFIF_UNITS_PER_INCH.get(unit)
    return (across * per_inch, down * per_inch) if name == b"JFIF\0" and per_inch else None


def check_jpeg_complete(data: bytes, header: JpegHeader) -> None:
    """Decoders fill a missing end with grey, which would pass for sound metal."""
    if data.find(_END_OF_IMAGE, header.scan_offset) < 0:
        raise InputError("The file is truncated: its JPEG data stops before the picture ends.")


def decode_jpeg(data: bytes, header: JpegHeader, stored_as_rgb: bool = False) -> NDArray[Any]:
    check_jpeg_complete(data, header)
    space = "RGB" if stored_as_rgb else None
    samples: NDArray[Any] = imagecodecs.jpeg_decode(data, colorspace=space, outcolorspace=space)
    return samples
