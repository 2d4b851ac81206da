"""Recipes: pure functions from a film to the three 8-bit channels that a detector sees."""

from pipeline.preprocess.denoising import denoise
from pipeline.preprocess.previewing import preview
from pipeline.preprocess.recipes import (
    ALGORITHM_VERSION,
    COMPARED_RECIPES,
    RECIPES,
    Recipe,
    Stages,
    recipe_named,
)

__all__ = [
    "ALGORITHM_VERSION",
    "COMPARED_RECIPES",
    "RECIPES",
    "Recipe",
    "Stages",
    "denoise",
    "preview",
    "recipe_named",
]
