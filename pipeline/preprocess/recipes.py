"""A recipe is a method with values for its parameters."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pipeline.preprocess.method import Method, RecipeError, Traits
from pipeline.preprocess.parameters import Parameter, Value
from pipeline.preprocess.registry import BUILT_IN, FIRST_METHODS, installed_methods, method_named

ALGORITHM_VERSION = 1
"""Part of every cache key. Raise it when a built-in recipe's pixels change."""
COMPARED_RECIPES = ("raw", "typical", "proposed")
RECOMMENDED_RECIPE = "residual"
MAX_TEXT = 200

FIRST_PARAMETERS = {each.name: each for name in FIRST_METHODS for each in BUILT_IN[name].parameters}
"""The record of each of the first methods holds all of these, even those that it doesn't use.
The API promises them, and the keys of cached pictures and leaderboard rows are made from them."""


class Recipe:
    """`Recipe("typical", denoise_h=8)` fills in the rest from the method that is installed.

    `Recipe(**recipe.record)` gives the same recipe again, even if its plug-in has gone or changed
    since. It can then be read and compared, and only applying it fails.
    """

    def __init__(self, /, method: str, version: str | None = None, **values: Any) -> None:
        self.method = method
        self.version = version
        self.values: Mapping[str, Value] = values
        if version is None:
            installed = _method(method)
            self.version, self.values = installed.version, _checked(installed, values)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Recipe":
        """For a record that may be malformed, such as one in an uploaded model."""
        version = record.get("version", "")
        names = [record.get("method"), *record]
        if (
            not all(isinstance(name, str) and 0 < len(name) <= MAX_TEXT for name in names)
            or not all(isinstance(value, Value) for value in record.values())
            or not (isinstance(version, str) and len(version) <= MAX_TEXT and version.isprintable())
        ):
            raise RecipeError("A recipe is a `method` with a plain value for each parameter.")
        return cls(**record)

    @property
    def record(self) -> dict[str, Value]:
        """As it is stored, and as the API gives it."""
        version = {} if self.version is None else {"version": self.version}
        return {"method": self.method, **self.values, **version}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self.record == other.record

    def __hash__(self) -> int:
        return hash(frozenset(self.record.items()))

    def __repr__(self) -> str:
        return f"Recipe(**{self.record})"

    def checked_method(self) -> Method:
        """Raises `RecipeError` unless the very code that this recipe stands for is at hand."""
        installed = method_named(self.method)
        if installed is None:
            raise RecipeError(
                f"The recipe {self.method!r} needs {self.version}, which is not installed. "
                "Install it wherever weldweb runs, and restart the server and its workers."
            )
        if installed.version != self.version:
            raise RecipeError(
                f"The recipe {self.method!r} is needed in the version {self.version}, but "
                f"{installed.version or 'the built-in one'} is loaded here, and its pictures may "
                "differ. Install one version everywhere and restart the server and its workers. "
                "A run needs the version that it was trained with."
            )
        _checked(installed, self.values)
        return installed

    @property
    def problem(self) -> str | None:
        """Why it can't be applied here, if so."""
        try:
            self.checked_method()
        except RecipeError as error:
            return str(error)
        return None

    def upgraded(self) -> "Recipe":
        """The same values in the version that is installed."""
        if method_named(self.method) is None:
            self.checked_method()
        return Recipe(self.method, None, **self.values)

    def at_stage(self, method: str) -> "Recipe":
        """The method of one of its stages, with the values that the two have in common."""
        known = [each.method for each in self.checked_method().stages if each.method]
        is_first = self.method in FIRST_METHODS
        known = ["clahe", "typical"] if is_first else known
        if method not in known:
            others = f"Choose from {', '.join(known)}." if known else "This recipe has none."
            raise RecipeError(f"There is no stage {method!r}. {others}")
        stage = _method(method)
        # A plug-in's own `threshold` has nothing to do with the one in the record of `clahe`.
        taken = recorded_parameters(stage) if is_first else {each.name for each in stage.parameters}
        return Recipe(method, None, **{k: v for k, v in self.values.items() if k in taken})

    @property
    def uses_scale(self) -> bool:
        """Whether the film's `mm_per_px` may change its picture."""
        return self.method not in FIRST_METHODS

    @property
    def traits(self) -> Traits:
        """The plainest, if its plug-in has gone or changed."""
        with suppress(RecipeError):
            return self.checked_method().traits
        return Traits()

    def channel_for(self, is_dark: bool) -> int:
        """The index of the channel that serves dark or bright defects."""
        return (self.traits.dark_channel if is_dark else self.traits.bright_channel) - 1


def _method(name: str) -> Method:
    method = method_named(name)
    if method is None:
        names = ", ".join([*installed_recipes(), "default"])
        raise RecipeError(f"There is no recipe {name!r}. Choose from {names}.")
    return method


def recorded_parameters(method: Method) -> dict[str, Parameter]:
    own = {each.name: each for each in method.parameters}
    return FIRST_PARAMETERS | own if method.name in FIRST_METHODS else own


def _checked(method: Method, given: Mapping[str, Any]) -> dict[str, Value]:
    parameters, values = recorded_parameters(method), {}
    subject = f"The recipe {method.name!r}" + (f" of {method.version}" if method.version else "")
    for name in given:
        if name not in parameters:
            known = ", ".join(each.name for each in method.parameters) or "none"
            raise RecipeError(f"{subject} has no parameter {name!r}. It has {known}.")
    for name, parameter in parameters.items():
        try:
            values[name] = parameter.checked(given.get(name, parameter.default))
        except ValueError as error:
            raise RecipeError(f"{subject} can't be used so: {name} {error}.") from None
    return values


RECIPES = {name: Recipe(name) for name, method in BUILT_IN.items() if method.traits.offered}
"""The built-in ones."""


def installed_recipes() -> dict[str, Recipe]:
    """The built-in ones and the plug-ins, each with its defaults."""
    return {name: Recipe(name) for name, each in installed_methods().items() if each.traits.offered}


def scale_readers() -> dict[str, str | None]:
    """The name and version of every method that may read a film's scale, as plug-ins all may."""
    return {k: each.version for k, each in installed_methods().items() if k not in FIRST_METHODS}


def recipe_named(name: str) -> tuple[str, Recipe]:
    """The recipe's own name, which differs for `default`, and its parameters."""
    own_name = RECOMMENDED_RECIPE if name == "default" else name
    if not _method(own_name).traits.offered:
        raise RecipeError(f"There is no recipe {name!r}. That is only a stage of others.")
    return own_name, Recipe(own_name)
