"""Recipes: pure functions from a film to the three 8-bit channels that a detector sees."""

from pipeline.preprocess.denoising import denoise
from pipeline.preprocess.film import RecipeFilm
from pipeline.preprocess.method import Method, RecipeError, Stage, describe
from pipeline.preprocess.parameters import Slider
from pipeline.preprocess.recipes import (
    ALGORITHM_VERSION,
    COMPARED_RECIPES,
    RECIPES,
    Recipe,
    installed_recipes,
    recipe_named,
)
from pipeline.preprocess.stages import Stages

__all__ = [
    "ALGORITHM_VERSION",
    "COMPARED_RECIPES",
    "RECIPES",
    "Method",
    "Recipe",
    "RecipeError",
    "RecipeFilm",
    "Slider",
    "Stage",
    "Stages",
    "denoise",
    "describe",
    "installed_recipes",
    "recipe_named",
]
