import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.films import (
    DecodedFilm,
    Pixels,
    Polarity,
    Window,
    apply_window,
    default_window,
    in_film_polarity,
)
from pipeline.preprocess.denoising import denoise
from pipeline.preprocess.residuals import residuals

ALGORITHM_VERSION = 1
"""Part of every cache key. Raise it when a recipe's pixels change."""

Method = Literal["raw", "clahe", "typical", "proposed", "proposed-algorithm1", "residual"]


@dataclass(frozen=True)
class Recipe:
    """A method and its parameters. The paper gives no values, so the defaults are ours."""

    method: Method
    clahe_clip: float = 2.0
    clahe_grid: int = 8
    denoise_h: float = 5.0
    denoise_patch_px: int = 7
    denoise_search_px: int = 21
    threshold: float = 127.5
    background_px: int = 96

    @property
    def equalises(self) -> bool:
        return self.method not in ("raw", "residual")

    @property
    def denoises(self) -> bool:
        return self.equalises and self.method != "clahe"

    @property
    def thresholds(self) -> bool:
        return self.method in ("proposed", "proposed-algorithm1")

    @property
    def denoise_settings(self) -> tuple[float, int, int]:
        return self.denoise_h, self.denoise_patch_px, self.denoise_search_px

    def channel_for(self, is_dark: bool) -> int:
        """The index of the processed channel that serves dark or light defects."""
        return (1 if is_dark else 2) if self.thresholds or self.method == "residual" else 0


RECIPES: dict[str, Recipe] = {
    "raw": Recipe("raw"),
    "typical": Recipe("typical"),
    "proposed": Recipe("proposed"),
    "proposed-algorithm1": Recipe("proposed-algorithm1"),
    "residual": Recipe("residual"),
}
COMPARED_RECIPES = ("raw", "typical", "proposed")
RECOMMENDED_RECIPE = "residual"


def recipe_named(name: str) -> tuple[str, Recipe]:
    """The recipe's own name, which differs for `default`, and its parameters."""
    own_name = RECOMMENDED_RECIPE if name == "default" else name
    if own_name not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Choose from {', '.join(RECIPES)}, default.")
    return own_name, RECIPES[own_name]


class Stages:
    """Applies recipes to one film, denoising once for all that share parameters."""

    def __init__(self, pixels: Pixels, window: Window | None = None) -> None:
        """The film at full depth, in film polarity. An 8-bit one needs no window."""
        self.pixels = pixels
        self.film = apply_window(pixels, window) if window else np.asarray(pixels, np.uint8)
        self._denoised: dict[tuple[float, ...], NDArray[np.uint8]] = {}

    @classmethod
    def of_file(cls, decoded: DecodedFilm, polarity: Polarity) -> "Stages":
        """For a film that is in no project, with the window that an import would give it."""
        pixels = in_film_polarity(decoded, polarity)
        return cls(pixels, default_window(pixels, decoded))

    def equalised(self, recipe: Recipe) -> NDArray[np.uint8]:
        clahe = cv2.createCLAHE(recipe.clahe_clip, (recipe.clahe_grid, recipe.clahe_grid))
        return np.asarray(clahe.apply(self.film), np.uint8)

    def denoised(self, recipe: Recipe) -> NDArray[np.uint8]:
        key = (recipe.clahe_clip, recipe.clahe_grid, *recipe.denoise_settings)
        if key not in self._denoised:
            self._denoised[key] = denoise(self.equalised(recipe), *recipe.denoise_settings)
        return self._denoised[key]

    def apply(self, recipe: Recipe) -> NDArray[np.uint8]:
        """Height × width × channels 1, 2 and 3."""
        if recipe.method == "raw":
            return np.dstack([self.film] * 3)
        if recipe.method == "residual":
            channels = [self.film, *residuals(self.pixels, recipe.background_px)]
            return np.asarray(cv2.merge(channels), np.uint8)
        processed = self.denoised(recipe) if recipe.denoises else self.equalised(recipe)
        return compose(recipe, self.film, processed)


def compose(
    recipe: Recipe, film: NDArray[np.uint8], processed: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    if not recipe.thresholds:
        return np.dstack([processed] * 3)
    black = np.minimum(processed, math.floor(recipe.threshold))
    white = np.maximum(processed, math.ceil(recipe.threshold))
    return np.dstack([film if recipe.method == "proposed" else processed, black, white])
