"""The paper's preprocessing: an adaptive Wiener filter, a Gaussian low-pass and a stretch."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WIENER_WINDOW_PX = 5
GAUSSIAN_SIGMA_PX = 1.0
STRETCH_PERCENTILES = (0.5, 99.5)


def floats(values: Any) -> Floats:
    return np.asarray(values, np.float32)


def blurred(picture: Floats, sigma_px: float) -> Floats:
    return floats(cv2.GaussianBlur(picture, (0, 0), sigma_px))


def wiener(film: NDArray[np.uint8]) -> Floats:
    """Lim's filter: it smooths most where the local variance is no more than the film's mean."""
    window = (WIENER_WINDOW_PX, WIENER_WINDOW_PX)
    mean = floats(cv2.boxFilter(film, cv2.CV_32F, window))
    variance = floats(cv2.sqrBoxFilter(film, cv2.CV_32F, window))
    variance -= mean * mean
    noise = max(float(variance.mean()), 1e-6)
    gain = 1 - noise / np.maximum(variance, noise, out=variance)
    return floats(mean + gain * (film - mean))


def low_pass(picture: Floats) -> Floats:
    return blurred(picture, GAUSSIAN_SIGMA_PX)


def stretch(picture: Floats) -> tuple[Floats, float]:
    """Spreads the picture over 0 to 255, and gives the gain.

    Nothing is clipped, since a deep pore may well be the darkest thing on the film.
    """
    low, high = np.percentile(picture[::4, ::4], STRETCH_PERCENTILES).tolist()
    gain = 255 / max(high - low, 1)
    return floats((picture - low) * gain), gain


def as_bytes(picture: Floats) -> NDArray[np.uint8]:
    return np.rint(picture).clip(0, 255).astype(np.uint8)


def shrunk(picture: Floats, factor: int) -> Floats:
    """Each pixel is the mean of a square, so that coordinates scale by exactly `factor`."""
    if factor == 1 or min(picture.shape) < factor:
        return picture[::factor, ::factor]
    return floats(
        cv2.resize(picture, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    )


def enlarged(picture: Floats, factor: int, shape: tuple[int, ...]) -> Floats:
    """Undoes `shrunk` for a picture that had this shape."""
    spare = cv2.copyMakeBorder(picture, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    whole = cv2.resize(spare, None, fx=factor, fy=factor)
    return floats(np.ascontiguousarray(whole[: shape[0], : shape[1]]))
