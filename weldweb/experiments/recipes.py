"""The recipes that a project can use: the built-in ones and its own."""

import re
from dataclasses import asdict, dataclass, replace

from django.db import transaction

from annotations.models import Project
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.preprocess import RECIPES, Recipe, recipe_named

NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
RESERVED_NAMES = {*RECIPES, "default", "film", "decoded", "originals"}
STAGE_METHODS = ("clahe", "typical")
DESCRIPTIONS = {
    "raw": ("The film as it is.", ["Film", "Film", "Film"]),
    "clahe": ("CLAHE alone.", ["CLAHE", "CLAHE", "CLAHE"]),
    "typical": ("CLAHE, then non-local means denoising.", ["Denoised", "Denoised", "Denoised"]),
    "proposed": (
        "The film, with the dark and the bright half of the typical picture.",
        ["Film", "Black defects", "White defects"],
    ),
    "proposed-algorithm1": (
        "As proposed, but channel 1 is the typical picture.",
        ["Denoised", "Black defects", "White defects"],
    ),
    "residual": (
        "The film, with what is darker and brighter than the bead around it, at full depth.",
        ["Film", "Black defects", "White defects"],
    ),
}


@dataclass(frozen=True)
class Stage:
    title: str
    picture: str
    channel: int
    """Counted from 1."""
    parameters: Recipe


@dataclass(frozen=True)
class NamedRecipe:
    name: str
    parameters: Recipe

    @property
    def description(self) -> str:
        is_built_in = RECIPES.get(self.name) == self.parameters
        own = "" if is_built_in else f"This project's settings of {self.parameters.method}. "
        return own + DESCRIPTIONS[self.parameters.method][0]

    @property
    def channels(self) -> list[str]:
        return DESCRIPTIONS[self.parameters.method][1]

    @property
    def stages(self) -> list[Stage]:
        recipe, stages = self.parameters, [Stage("Film", "raw", 1, RECIPES["raw"])]
        if recipe.method == "residual":
            stages += [
                Stage("Dark residual", self.name, 2, recipe),
                Stage("Bright residual", self.name, 3, recipe),
            ]
        if recipe.equalises:
            stages.append(Stage("CLAHE", f"{self.name}@clahe", 1, replace(recipe, method="clahe")))
        if recipe.denoises:
            stages.append(
                Stage("Denoised", f"{self.name}@typical", 1, replace(recipe, method="typical"))
            )
        if recipe.thresholds:
            stages += [
                Stage("Black threshold", self.name, 2, recipe),
                Stage("White threshold", self.name, 3, recipe),
            ]
        return stages


def recipes_of(project: Project) -> list[NamedRecipe]:
    own = {each.name: Recipe(**each.parameters) for each in project.recipes.all()}
    return [NamedRecipe(name, recipe) for name, recipe in (RECIPES | own).items()]


def find_recipe(project: Project, name: str) -> NamedRecipe:
    if own := project.recipes.filter(name=name).first() if NAME.fullmatch(name) else None:
        return NamedRecipe(name, Recipe(**own.parameters))
    return NamedRecipe(*recipe_named(name))


def find_picture(project: Project, name: str) -> Recipe:
    """A picture is a recipe's result, or one of its stages as `RECIPE@STAGE`."""
    recipe_name, at, stage = name.partition("@")
    recipe = find_recipe(project, recipe_name).parameters
    if not at:
        return recipe
    if stage not in STAGE_METHODS:
        raise InputError(f"There is no stage {stage!r}. Choose from {', '.join(STAGE_METHODS)}.")
    return replace(recipe, method="clahe" if stage == "clahe" else "typical")


@transaction.atomic
def save_recipe(project: Project, name: str, recipe: Recipe) -> NamedRecipe:
    """A name keeps its meaning for good, as runs and cached pictures go by it."""
    if not NAME.fullmatch(name):
        raise InputError("A recipe's name has up to 40 small letters, digits, dots and dashes.")
    lock_project(project)
    if name in RESERVED_NAMES or project.recipes.filter(name=name).exists():
        raise InputError(f"The name {name!r} is taken.")
    project.recipes.create(name=name, parameters=asdict(recipe))
    return NamedRecipe(name, recipe)
