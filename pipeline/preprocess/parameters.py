"""A recipe's parameters, as its function's signature states them."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

Value = bool | int | float | str
Kind = Literal["integer", "number", "boolean", "choice"]

KINDS: dict[Any, Kind] = {int: "integer", float: "number", bool: "boolean"}
RESERVED_NAMES = ("method", "version")
"""They stand beside the parameters in a recipe's record."""
DEFAULTS_IN_A_RANGE = 4
LEAST_STEPS = 40


@dataclass(frozen=True)
class Slider:
    """A number's range, given as `radius_px: Annotated[int, Slider(1, 60)] = 15`."""

    minimum: float
    maximum: float
    step: float | None = None
    label: str | None = None
    odd: bool = False
    usual_maximum: float | None = None
    """Where the slider ends, if greater values are allowed but seldom useful."""


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    kind: Kind
    default: Value
    slider: Slider | None = None
    choices: tuple[Value, ...] = ()

    def checked(self, value: object) -> Value:
        """The value in the parameter's own type. A `ValueError` says what is wrong with it."""
        if self.slider is None:
            for choice in self.choices:
                if value == choice and isinstance(value, bool) == isinstance(choice, bool):
                    return choice
            raise ValueError(f"must be one of {', '.join(map(repr, self.choices))}")
        low, high = self.slider.minimum, self.slider.maximum
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not low <= value <= high
        ):
            raise ValueError(f"must be a number from {low:g} to {high:g}")
        if self.kind == "number":
            return float(value)
        if value % 1 or (self.slider.odd and value % 2 == 0):
            raise ValueError("must be odd" if self.slider.odd else "must be a whole number")
        return int(value)


def parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    """All but the first, which is the film. A `ValueError` tells the author what to change."""
    listed = list(inspect.signature(function).parameters.values())
    if not listed or listed[0].kind > inspect.Parameter.POSITIONAL_OR_KEYWORD:
        raise ValueError("its first parameter must be the film")
    names = getattr(inspect.unwrap(function), "__globals__", {})
    return tuple(_parameter(each, names) for each in listed[1:])


def _parameter(stated: inspect.Parameter, global_names: dict[str, Any]) -> Parameter:
    name, default = stated.name, stated.default
    if name in RESERVED_NAMES:
        raise ValueError(f"no parameter may be called {name!r}")
    if default is stated.empty or stated.kind == stated.POSITIONAL_ONLY:
        raise ValueError(f"its parameter {name} must have a default and be given by name")
    # One by one, as the film's and the result's types may be imported only for type checkers.
    alone = SimpleNamespace(__annotations__={name: stated.annotation})
    hint = get_type_hints(alone, global_names, include_extras=True)[name]
    hint, *extras = get_args(hint) if get_origin(hint) is Annotated else [hint]
    hint = type(default) if hint is stated.empty else hint
    slider = next((each for each in extras if isinstance(each, Slider)), None)
    label = (slider and slider.label) or _label(name)

    if get_origin(hint) is Literal and all(isinstance(each, Value) for each in get_args(hint)):
        parameter = Parameter(name, label, "choice", default, choices=get_args(hint))
    elif hint is bool:
        parameter = Parameter(name, label, "boolean", default, choices=(False, True))
    elif hint in KINDS and isinstance(default, int | float):
        slider = _with_step(slider or _slider_round(default, hint), hint)
        parameter = Parameter(name, label, KINDS[hint], default, slider)
    else:
        raise ValueError(f"its parameter {name} must be an int, a float, a bool or a Literal")
    try:
        return replace(parameter, default=parameter.checked(default))
    except ValueError as error:
        raise ValueError(f"the default of {name} {error}") from None


def _label(name: str) -> str:
    """`radius_px` is shown as "Radius, px"."""
    *words, last = name.split("_")
    text = (
        f"{' '.join(words)}, {last}" if words and last in ("px", "mm") else name.replace("_", " ")
    )
    return text[:1].upper() + text[1:]


def _slider_round(default: float, number_type: type) -> Slider:
    """For an author who gave no range. A count that is positive by default stays so."""
    reach = max(DEFAULTS_IN_A_RANGE * abs(default), 10 if number_type is int else 0) or 1
    if default < 0:
        return Slider(-reach, reach)
    return Slider(1 if number_type is int and default else 0, reach)


def _with_step(slider: Slider, number_type: type) -> Slider:
    span = slider.maximum - slider.minimum
    if not 0 < span < math.inf or not 0 <= (slider.step or 0) <= span:
        raise ValueError(f"{slider} needs a minimum below its maximum, and a step that fits")
    if number_type is not int:
        usual = 10.0 ** math.floor(math.log10(span / LEAST_STEPS))
        return replace(slider, step=slider.step or usual)
    # A slider stops at its minimum and at each step from there, and all of these must be allowed.
    unit = 2 if slider.odd else 1
    minimum = math.ceil(slider.minimum) | 1 if slider.odd else math.ceil(slider.minimum)
    return replace(slider, minimum=minimum, step=unit * math.ceil((slider.step or 1) / unit))
