"""Non-local means. Our kernel gives the same pixels as OpenCV, and is used where it can be."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

KERNEL_PATH = Path(__file__).with_name("libnlm_avx2.so")
# These are fixed in the kernel too.
PATCH_PX, SEARCH_PX = 7, 21
BORDER_PX = PATCH_PX // 2 + SEARCH_PX // 2
DISTANCE_STEP = 64
TABLE_SIZE = 1024
MOST_ROWS_AT_ONCE = 128


def denoise(
    image: NDArray[np.uint8], h: float, patch_px: int = PATCH_PX, search_px: int = SEARCH_PX
) -> NDArray[np.uint8]:
    """OpenCV's `fastNlMeansDenoising` of an 8-bit grey image, on as many threads as OpenCV has."""
    kernel = load_kernel()
    is_usual = image.ndim == 2 and image.dtype == np.uint8 and image.size > 0 and h > 0
    if kernel and is_usual and (patch_px, search_px) == (PATCH_PX, SEARCH_PX):
        table = _weights(h)
        if not table[-1]:
            return _with_kernel(kernel, image, table)
    return np.asarray(cv2.fastNlMeansDenoising(image, None, h, patch_px, search_px), np.uint8)


@cache
def load_kernel() -> ctypes.CDLL | None:
    """None if it was not built, or this processor lacks AVX2."""
    try:
        kernel = ctypes.CDLL(str(KERNEL_PATH))
    except OSError:
        return None
    pixels, table = (np.ctypeslib.ndpointer(kind, flags="C") for kind in (np.uint8, np.int32))
    kernel.nlm_denoise.argtypes = [pixels, pixels, ctypes.c_int, ctypes.c_int, table]
    return kernel if kernel.nlm_is_supported() else None


def _weights(h: float) -> NDArray[np.int32]:
    """OpenCV's table of weights by distance, down to its squaring of `h` in single precision."""
    heaviest = (2**31 - 1) // (SEARCH_PX**2 * 255)
    distances = np.arange(TABLE_SIZE) * (DISTANCE_STEP / PATCH_PX**2)
    weights = np.rint(heaviest * np.exp(-distances / float(np.float32(h) ** 2)))
    return np.where(weights < heaviest / 1000, 0, weights).astype(np.int32)


def _with_kernel(
    kernel: ctypes.CDLL, image: NDArray[np.uint8], table: NDArray[np.int32]
) -> NDArray[np.uint8]:
    height, width = image.shape
    padded = np.ascontiguousarray(np.pad(image, BORDER_PX, mode="reflect"))
    result = np.empty((height, width), np.uint8)
    threads = max(cv2.getNumThreads(), 1)
    rounds = -(-height // (threads * MOST_ROWS_AT_ONCE))
    rows = -(-height // (threads * rounds))

    def denoise_band(top: int) -> None:
        band = result[top : top + rows]
        if not kernel.nlm_denoise(padded[top:], band, width, len(band), table):
            raise MemoryError

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(denoise_band, range(0, height, rows)))
    return result
