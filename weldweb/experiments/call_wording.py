"""Defects found and false calls, as people read them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from weldweb.experiments.calls import ThresholdSource
from weldweb.experiments.leaderboard import Films, Row

Calls = Mapping[str, Any]

NOT_COUNTED = (
    "An older version scored some runs, so their calls are not counted. "
    "Press “Count them” on the leaderboard."
)


class CallsTable(NamedTuple):
    header: list[str]
    lines: list[list[str]]
    warnings: list[str]


def calls_table(rows: Sequence[Row], split: str) -> CallsTable:
    """A line for each row that is counted. All were scored on the same films."""
    counted = [(row.name, own) for row in rows if (own := row.scores[split]["calls"])]
    warnings = [NOT_COUNTED] * (len(counted) < len(rows))
    if not counted:
        return CallsTable([], [], warnings)
    cells = [
        {"model" if rows[0].is_outside else "recipe": name} | _cells(calls)
        for name, calls in counted
    ]
    warnings += _gaps(counted[0][1], Films(split).label)
    return CallsTable(list(cells[0]), [list(own.values()) for own in cells], warnings)


def _cells(calls: Calls) -> dict[str, str]:
    def found(shape: str) -> str:
        share, hits, defects = (calls[f"{shape}_{end}"] for end in ("share", "found", "defects"))
        if share is None:
            return "n/a"
        # One miss in a thousand is still not 100%.
        return f"{share if share == 1 else min(share, 0.99):.0%} ({_count(hits)} of {defects})"

    def rate(per: str, count: str, whole: str) -> str:
        value = calls[f"false_calls_per_{per}"]
        return "n/a" if value is None else f"{value:.2f} ({_count(calls[count])} {whole})"

    cells = {"round found": found("round"), "linear found": found("linear")}
    if calls["scaled_films"]:
        metres = f"in {calls['metres']:.2f} m"
        cells["false calls per metre"] = rate("metre", "scaled_false_calls", metres)
    if calls["scaled_films"] < calls["films"]:
        cells["false calls per film"] = rate("film", "false_calls", f"on {calls['films']}")
    cells["per sound film"] = rate("sound_film", "sound_false_calls", f"on {calls['sound_films']}")
    ends = dict.fromkeys(f"{calls[f'{end}_threshold']:.2f}" for end in ("least", "greatest"))
    source = ThresholdSource(calls["threshold_source"]).label
    return cells | {"threshold": f"{' to '.join(ends)}, {source}"}


def _count(mean: float) -> str:
    return f"{mean:.1f}".removesuffix(".0")


def _gaps(calls: Calls, films: str) -> list[str]:
    unscaled = calls["films"] - calls["scaled_films"]
    gaps = {
        f"The {films} films hold no linear defect, so these scores say nothing of cracks or "
        "lack of fusion.": not calls["linear_defects"],
        f"The {films} films hold no sound film, so these scores don't show how often a good weld "
        "would be called.": not calls["sound_films"],
        f"False calls per metre leave out the films that have no scale: {unscaled} of "
        f"{calls['films']}.": unscaled and calls["scaled_films"],
    }
    return [sentence for sentence, holds in gaps.items() if holds]
