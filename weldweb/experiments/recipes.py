"""The recipes that a project can use."""

from dataclasses import dataclass

from annotations.models import Project
from pipeline.preprocess import RECIPES, Recipe

DESCRIPTIONS = {
    "raw": ("The film as it is.", ["Film", "Film", "Film"]),
    "typical": ("CLAHE, then non-local means denoising.", ["Denoised", "Denoised", "Denoised"]),
    "proposed": (
        "The film, with the dark and the bright half of the typical picture.",
        ["Film", "Black defects", "White defects"],
    ),
    "proposed-algorithm1": (
        "As proposed, but channel 1 is the typical picture.",
        ["Denoised", "Black defects", "White defects"],
    ),
}


@dataclass(frozen=True)
class NamedRecipe:
    name: str
    description: str
    channels: list[str]
    parameters: Recipe


def recipes_of(project: Project) -> list[NamedRecipe]:
    return [NamedRecipe(name, *DESCRIPTIONS[name], recipe) for name, recipe in RECIPES.items()]
