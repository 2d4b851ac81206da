"""Checked reading of a JSON object.

Not pydantic, because `Model` has to work with only the few packages that its page lists.
"""

from collections.abc import Callable, Mapping
from typing import Any

from pipeline.errors import InputError
from pipeline.text import is_one_line

Check = Callable[[Any], bool]
Rule = tuple[Check, str]
"""A test of a value, and what it asks for in words."""

FLAG: Rule = (lambda value: isinstance(value, bool), "true or false")
OBJECT: Rule = (lambda value: isinstance(value, dict), "an object")
NAME: Rule = (
    lambda value: isinstance(value, str) and 0 < len(value) <= 200 and is_one_line(value),
    "one line of 1 to 200 characters",
)


def number(least: float, most: float) -> Rule:
    words = f"a number from {least:g} to {most:g}"
    return lambda value: type(value) in (int, float) and least <= value <= most, words


def whole(least: int, most: int) -> Rule:
    words = f"a whole number from {least:,} to {most:,}"
    return lambda value: type(value) is int and least <= value <= most, words


def one_of(*choices: str) -> Rule:
    return lambda value: value in choices, " or ".join(choices)


def optional(rule: Rule) -> Rule:
    return lambda value: value is None or rule[0](value), rule[1]


def list_of(rule: Rule, fewest: int, most: int) -> Rule:
    def check(value: Any) -> bool:
        is_list = isinstance(value, list | tuple)
        return is_list and fewest <= len(value) <= most and all(map(rule[0], value))

    count = f"{most}" if fewest == most else f"{fewest} to {most:,}"
    return check, f"a list of {count} values, each {rule[1]}"


def object_of(rule: Rule) -> Rule:
    words = f"an object whose values are {rule[1]}"
    return lambda value: isinstance(value, dict) and all(map(rule[0], value.values())), words


def checked(
    content: Mapping[str, Any], rules: Mapping[str, Rule], place: str = ""
) -> dict[str, Any]:
    """The fields that have a rule. One that is missing counts as null."""
    for name, (check, words) in rules.items():
        if not check(content.get(name)):
            raise InputError(f"In its metadata, {place}{name} must be {words}.")
    return {name: content.get(name) for name in rules}
