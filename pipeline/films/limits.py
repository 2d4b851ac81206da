"""How large a film may be. Everything here is checked from the header, before decoding."""

from pipeline.errors import InputError

MAX_FILE_BYTES = 2 * 2**30
MAX_PIXELS = 250_000_000
MAX_SIDE_PX = 65_535
MAX_FRAMES = 1_000
MAX_FRAME_BYTES = 2**30
"""Of one frame once unpacked, which binds only for colour and floating-point files."""


def check_file_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB.")


def check_frame_count(count: int) -> None:
    if count > MAX_FRAMES:
        raise InputError(f"The file has more frames than the limit of {MAX_FRAMES:,}.")


def check_frame_size(width: int, height: int, bytes_per_pixel: int) -> None:
    size = f"The film is {width:,} × {height:,} pixels"
    if min(width, height) < 1:
        raise InputError(f"{size}, so it holds no picture.")
    if max(width, height) > MAX_SIDE_PX:
        raise InputError(f"{size}; the limit is {MAX_SIDE_PX:,} on a side.")
    if width * height > MAX_PIXELS:
        raise InputError(f"{size}; the limit is {MAX_PIXELS // 10**6} megapixels.")
    if width * height * bytes_per_pixel > MAX_FRAME_BYTES:
        raise InputError(
            f"{size} of {bytes_per_pixel} bytes each; the limit is {MAX_FRAME_BYTES // 2**30} GiB "
            "unpacked. Save it as 16-bit grey."
        )
