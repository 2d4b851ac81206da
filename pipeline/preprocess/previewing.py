import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.preprocess.denoising import denoise
from pipeline.preprocess.recipes import Recipe, Stages, compose


def preview(stages: Stages, recipe: Recipe, area: Box) -> NDArray[np.uint8]:
    """The same pixels as that area of the whole film's picture, without denoising all of it."""
    left, top, right, bottom = map(int, (area.x, area.y, area.right, area.bottom))
    if not recipe.denoises:
        return stages.apply(recipe)[top:bottom, left:right]
    # CLAHE's grid spans the film, but denoising reaches only this far.
    reach = recipe.denoise_search_px // 2 + recipe.denoise_patch_px // 2
    near_left, near_top = max(left - reach, 0), max(top - reach, 0)
    near = stages.equalised(recipe)[near_top : bottom + reach, near_left : right + reach]
    denoised = denoise(np.ascontiguousarray(near), *recipe.denoise_settings)
    inner = denoised[top - near_top : bottom - near_top, left - near_left : right - near_left]
    return compose(recipe, stages.film[top:bottom, left:right], inner)
