import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.preprocess.denoising import denoise

ALGORITHM_VERSION = 1
"""Part of every cache key. Raise it when a recipe's pixels change."""

Method = Literal["raw", "clahe", "typical", "proposed", "proposed-algorithm1"]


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

    @property
    def denoises(self) -> bool:
        return self.method not in ("raw", "clahe")

    @property
    def thresholds(self) -> bool:
        return self.method in ("proposed", "proposed-algorithm1")

    @property
    def denoise_settings(self) -> tuple[float, int, int]:
        return self.denoise_h, self.denoise_patch_px, self.denoise_search_px

    def channel_for(self, is_dark: bool) -> int:
        """The index of the processed channel that serves dark or light defects."""
        return (1 if is_dark else 2) if self.thresholds else 0


RECIPES: dict[str, Recipe] = {
    "raw": Recipe("raw"),
    "typical": Recipe("typical"),
    "proposed": Recipe("proposed"),
    "proposed-algorithm1": Recipe("proposed-algorithm1"),
}
COMPARED_RECIPES = ("raw", "typical", "proposed")
RECOMMENDED_RECIPE = "proposed"


def recipe_named(name: str) -> tuple[str, Recipe]:
    """The recipe's own name, which differs for `default`, and its parameters."""
    own_name = RECOMMENDED_RECIPE if name == "default" else name
    if own_name not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Choose from {', '.join(RECIPES)}, default.")
    return own_name, RECIPES[own_name]


class Stages:
    """Applies recipes to one windowed film, denoising once for all that share parameters."""

    def __init__(self, film: NDArray[np.uint8]) -> None:
        self.film = film
        self._denoised: dict[tuple[float, ...], NDArray[np.uint8]] = {}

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
