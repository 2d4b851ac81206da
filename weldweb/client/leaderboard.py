"""A leaderboard as flat rows, for `pandas.DataFrame` or `csv.DictWriter`."""

from weldweb.client.connection import Json

Row = dict[str, str | int | float | bool | None]
"""All rows of one leaderboard have the same keys, in the same order."""


def flat_rows(board: Json) -> list[Row]:
    rows = [_flat(row, board["snapshot"]) for row in board["rows"]]
    calls = [_calls(row) for row in board["rows"]]
    columns = dict.fromkeys(name for row in rows + calls for name in row)
    return [columns | row | own for row, own in zip(rows, calls, strict=True)]


def _calls(row: Json) -> Row:
    return {
        f"{split}_{name}": value
        for split, scores in row["scores"].items()
        for name, value in ((scores or {}).get("calls") or {}).items()
    }


def _flat(row: Json, snapshot: Json) -> Row:
    flat: Row = {name: value for name, value in row.items() if not isinstance(value, dict | list)}
    flat["library_model"] = row["library_model"] and row["library_model"]["name"]
    flat["snapshot"] = snapshot["number"]
    for split, scores in row["scores"].items():
        if scores:
            flat["seeds"] = len(scores["seeds"])
            flat |= _figure(f"{split}_map50", scores["map50"])
            flat[f"{split}_map50_95"] = scores["map50_95"]
            for name in (each["name"] for each in snapshot["classes"]):
                flat |= _figure(f"{split}_ap50", scores["classes"][name], f":{name}")
    return flat


def _figure(start: str, figure: Json, end: str = "") -> Row:
    """A class's name comes last, so that no name can give the column of another's interval."""
    return {
        f"{start}{end}": figure["value"],
        f"{start}_low{end}": figure["low"],
        f"{start}_high{end}": figure["high"],
    }


def flat_difference(difference: Json) -> Row:
    figure = difference["map50"]
    return {
        **{key: difference[key] for key in ("recipe", "against", "name", "against_name", "split")},
        **_figure("map50_difference", figure),
        "comparison": figure["verdict"],
        "advice": figure["advice"],
    }
