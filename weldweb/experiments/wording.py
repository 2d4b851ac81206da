"""Figures and comparisons as people read them."""

from collections.abc import Mapping, Sequence
from typing import Any


def with_interval(figure: Mapping[str, Any], sign: str = "") -> str:
    if figure["value"] is None:
        return "n/a"
    value = f"{figure['value']:{sign}.3f}"
    if figure["low"] is None:
        return value
    return f"{value} ({figure['low']:{sign}.2f} to {figure['high']:{sign}.2f})"


def in_words(difference: Mapping[str, Any]) -> str:
    figure = difference["map50"]
    pair = f"{difference['name']} against {difference['against_name']}"
    return f"{pair}: {figure['verdict']}, {with_interval(figure, '+')}. {figure['advice']}".strip()


def about_intervals(differences: Sequence[Mapping[str, Any]]) -> str:
    pairs = max(each["pairs"] for each in differences)
    if pairs == 1:
        return "This is the difference in mAP50 on the same unseen welds, with its 95% interval."
    return (
        "Each is a difference in mAP50 on the same unseen welds. The intervals are widened to hold "
        f"for all {pairs} pairs of recipes at once, with 95% confidence."
    )
