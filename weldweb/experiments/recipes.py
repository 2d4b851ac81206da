"""The recipes that a project can use: the built-in ones, plug-ins, and its own settings of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction

from annotations.models import Project
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.preprocess import (
    RECIPES,
    Method,
    Recipe,
    RecipeError,
    installed_recipes,
    recipe_named,
    registry,
)
from weldweb.experiments.models import ProjectRecipe, Run


@dataclass(frozen=True)
class StagePicture:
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
    def method(self) -> Method:
        return self.parameters.checked_method()

    @property
    def description(self) -> str:
        is_own = self.name != self.method.name
        own = f"This project's settings of {self.method.name}. " if is_own else ""
        return own + self.method.description

    @property
    def stages(self) -> list[StagePicture]:
        stages = [StagePicture("Film", "raw", 1, RECIPES["raw"])]
        for stage in self.method.stages:
            name = f"{self.name}@{stage.method}" if stage.method else self.name
            recipe = self.parameters.at_stage(stage.method) if stage.method else self.parameters
            stages.append(StagePicture(stage.title, name, stage.channel, recipe))
        return stages


def find_recipe(project: Project, name: str) -> NamedRecipe:
    is_name = registry.NAME.fullmatch(name)
    return _named(name, project.recipes.filter(name=name).first() if is_name else None)


def _named(name: str, saved: ProjectRecipe | None) -> NamedRecipe:
    """A project's own comes first, so that installing a plug-in changes no name's meaning.

    It follows its plug-in through upgrades. It is runs that keep to one version.
    """
    own_name, recipe = (
        (name, Recipe(**saved.parameters).upgraded()) if saved else recipe_named(name)
    )
    for stage in recipe.checked_method().stages:
        if stage.method:
            recipe.at_stage(stage.method)
    return NamedRecipe(own_name, recipe)


def _tried(project: Project) -> Iterator[tuple[str, NamedRecipe | RecipeError]]:
    saved = {each.name: each for each in project.recipes.all()}
    for name in installed_recipes() | saved:
        try:
            yield name, _named(name, saved.get(name))
        except RecipeError as error:
            yield name, error


def recipes_of(project: Project) -> list[NamedRecipe]:
    """Those that can be used."""
    return [each for _, each in _tried(project) if isinstance(each, NamedRecipe)]


def unavailable_recipes(project: Project) -> dict[str, str]:
    """What is wrong with each plug-in or saved recipe that can't be used, or that a run misses."""
    tried, problems = dict(_tried(project)), {}
    runs = Run.objects.filter(study__project=project, recipe_parameters__has_key="version")
    for name, record in runs.exclude(recipe__in=tried).values_list("recipe", "recipe_parameters"):
        if problem := Recipe(**record).problem:
            problems[name] = problem
    for name in project.recipes.filter(name__in=installed_recipes()).values_list("name", flat=True):
        problems[name] = (
            f"The plug-in recipe {name!r} is not used here, as this project had saved a recipe of "
            "that name. Give the plug-in another."
        )
    failed = {name: str(each) for name, each in tried.items() if isinstance(each, RecipeError)}
    return problems | registry.plugin_problems() | failed


def find_picture(project: Project, name: str) -> Recipe:
    """A picture is a recipe's result, or one of its stages as `RECIPE@STAGE`."""
    recipe_name, at, stage = name.partition("@")
    recipe = find_recipe(project, recipe_name).parameters
    return recipe.at_stage(stage) if at else recipe


@transaction.atomic
def save_recipe(project: Project, name: str, recipe: Recipe) -> NamedRecipe:
    """A name keeps its meaning for good, as runs and cached pictures go by it."""
    if not registry.NAME.fullmatch(name):
        raise InputError(registry.NAME_RULE)
    lock_project(project)
    installed = {
        *registry.RESERVED_NAMES,
        *registry.installed_methods(),
        *registry.plugin_problems(),
    }
    runs = Run.objects.filter(study__project=project, recipe_parameters__method=name)
    if name in installed or project.recipes.filter(name=name).exists() or runs.exists():
        raise InputError(f"The name {name!r} is taken.")
    # If one of its stages refuses the values, nothing is saved.
    return _named(name, project.recipes.create(name=name, parameters=recipe.record))
