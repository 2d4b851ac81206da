"""Two recipes to copy and change. Install them with `pip install ./examples/recipes`."""

from typing import Annotated, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.preprocess import RecipeFilm, Slider, describe


@describe(
    channels=["Film", "Sharpened", "Detail"], dark_channel=3, bright_channel=3, shown_channel=2
)
def unsharp(
    film: RecipeFilm,
    radius_px: Annotated[int, Slider(1, 60)] = 15,
    amount: float = 2.0,
    blur: Literal["box", "median"] = "box",
    smooth_grain: bool = True,
) -> NDArray[np.uint8]:
    """The film, a sharpened copy, and the detail that sharpening adds."""
    grey, side = film.eight_bit, 2 * radius_px + 1
    background = cv2.medianBlur(grey, side) if blur == "median" else cv2.blur(grey, (side, side))
    fine = cv2.GaussianBlur(grey, (3, 3), 0) if smooth_grain else grey
    detail = amount * (fine.astype(np.float32) - background)
    return _as_bytes(np.dstack([grey, grey + detail, 128 + detail]))


@describe(channels=["Levelled"] * 3)
def levelled(
    film: RecipeFilm, span_mm: Annotated[float, Slider(1, 30, step=0.5)] = 8.0
) -> NDArray[np.uint8]:
    """The film at full depth, less its mean over a span in millimetres."""
    if film.mm_per_px is None:
        raise ValueError("the film has no scale, so calibrate it first")
    side = min(max(round(span_mm / film.mm_per_px), 3), max(film.pixels.shape))
    pixels = film.pixels.astype(np.float32)
    detail = pixels - cv2.blur(pixels, (side, side))
    spread = max(float(np.median(np.abs(detail))), 1.0)
    return _as_bytes(np.dstack([128 + 8 * detail / spread] * 3))


def _as_bytes(levels: NDArray[np.floating]) -> NDArray[np.uint8]:
    return np.rint(levels).clip(0, 255).astype(np.uint8)
