"""What a label file says about a shape beside its class and its place."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from pipeline.errors import InputError
from pipeline.formats.dataset import IGNORED, Shape
from pipeline.formats.outlines import around_rotated
from pipeline.text import fold

NOTHING = {"", "0", "0.0", "0.00", "false", "no", "none", "null", "unspecified", "unknown"}
NOTHING |= {"nil", "n/a", "-", "[]"}
YES = {"1", "1.0", "true", "yes", "y", "x"}
UNCERTAIN = ("uncertain", "difficult")
# These move the box, but programs differ on their unit and their direction.
UNKNOWN_TURNS = {"angle", "theta", "rotate", "rot"}


def says_something(value: Any) -> bool:
    return fold(value.strip()) not in NOTHING if isinstance(value, str) else bool(value)


def unused_in(said: Mapping[str, Any], used: Collection[str] = ()) -> set[str]:
    return {f"`{key}`" for key, value in said.items() if key not in used and says_something(value)}


def with_attributes(shape: Shape, attributes: Mapping[str, Any], unused: set[str]) -> Shape:
    """The shape as its attributes turn and flag it. The others' names are added to `unused`."""
    for name, value in attributes.items():
        if not says_something(value):
            continue
        key = fold(name)
        if key == "rotation":
            shape = shape._replace(
                box=around_rotated(shape.box, _degrees(value)), from_outline=True
            )
        elif key in UNKNOWN_TURNS:
            raise InputError(f"A box has an unclear `{name}`. Give a `rotation` in degrees.")
        elif key in UNCERTAIN and fold(str(value).strip()) in YES:
            shape = shape._replace(uncertain=True)
        elif key == "ignore" and fold(str(value).strip()) in YES:
            shape = shape._replace(class_name=IGNORED)
        else:
            unused.add(f"`{name}`")
    return shape


def _degrees(value: Any) -> float:
    try:
        degrees = float(value)
    except (TypeError, ValueError, OverflowError):
        degrees = math.nan
    if not math.isfinite(degrees):
        raise InputError(f"The rotation {str(value)[:40]!r} is not a number.")
    return degrees
