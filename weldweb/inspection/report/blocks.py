"""The kinds of block that `layout.typ` can set."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

Block = dict[str, Any]
Cell = str | dict[str, str] | list["Cell"]
Pair = tuple[str, Cell]


def toned(text: str, tone: Literal["strong", "bad", "quiet", "hash"]) -> Cell:
    return {"text": text, "tone": tone}


def heading(text: str) -> Block:
    return {"kind": "heading", "text": text}


def paragraph(text: Cell, *, is_lead: bool = False) -> Block:
    """A lead stays on the page of what follows it."""
    return {"kind": "text", "text": text, "is_lead": is_lead}


def facts(pairs: Iterable[Pair], *, wide: bool = False) -> Block:
    """Two to a line, unless they are wide."""
    return {"kind": "facts", "pairs": list(pairs), "wide": wide}


def table(
    title: str, widths: dict[str, int], rows: Iterable[Sequence[Cell]], *, is_whole: bool = False
) -> Block:
    """The widths are in points, and make 515. A name that starts with > heads numbers."""
    columns = [
        {"name": name.removeprefix(">"), "width": width, "is_number": name.startswith(">")}
        for name, width in widths.items()
    ]
    return {
        "kind": "rows",
        "title": title,
        "columns": columns,
        "rows": list(rows),
        "is_whole": is_whole,
    }


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
