"""Figures and comparisons as people read them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

UNKNOWN_PICTURES = (
    "Not all the pictures that this model trained on are known. If it has seen these films, "
    "its scores flatter it."
)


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


def mapping_in_words(mapping: Sequence[tuple[str, str | None]]) -> str:
    """From each of a model's classes, and the class that it is scored as."""
    sources = defaultdict(list)
    for theirs, ours in mapping:
        sources[ours].append(theirs)
    left_out = sources.pop(None, [])
    parts = [f"{', '.join(theirs)} as {ours}" for ours, theirs in sources.items()]
    return f"Scored {'; '.join(parts)}." + f" Left out {', '.join(left_out)}." * bool(left_out)
