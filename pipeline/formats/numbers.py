"""Numbers in tables, with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Iterable

from pipeline.errors import InputError
from pipeline.formats.cell_formats import Shown

UNIT_OR_GROUPING = re.compile(r"(mm|px)$|[\s'’]", re.IGNORECASE)
# 1,234 could be either; 0,234 and 1,23 could not.
THOUSANDS = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


def _bare(cell: str) -> str:
    return UNIT_OR_GROUPING.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-")


def _decimal_mark(number: str) -> str | None:
    """The mark that can only be this number's decimal one."""
    marks = re.findall("[.,]", number)
    return marks[-1] if marks and not THOUSANDS[marks[-1]].fullmatch(number) else None


class NumberReader:
    """Settles 1,234 by the other numbers of its table, and otherwise refuses it."""

    def __init__(self, cells: Iterable[str]) -> None:
        marks = {_decimal_mark(_bare(cell)) for cell in cells if not isinstance(cell, Shown)} - {
            None
        }
        self._usual_mark = marks.pop() if len(marks) == 1 else None

    def read(self, cell: str, column: str, unit: str = "") -> float:
        """A cell may end in its unit, which must then be `unit`, if that is given."""
        if unit and cell[-2:].lower() in {"mm", "px"} - {unit}:
            raise InputError(f"The {column} {cell[:40]!r} must be in {unit}.")
        if isinstance(cell, Shown) and cell.number is not None:
            return cell.number
        number = _bare(cell)
        mark = _decimal_mark(number) or self._usual_mark
        if mark is None and "," in number:
            plain, decimal = number.replace(",", ""), number.replace(",", ".")
            raise InputError(f"The {column} {cell!r} is ambiguous. Write {plain} or {decimal}.")
        grouping = "." if mark == "," else ","
        whole, point, fraction = number.partition(mark or ".")
        if THOUSANDS[grouping].fullmatch(whole):
            whole = whole.replace(grouping, "")
        try:
            value = float(f"{whole}{point and '.'}{fraction}")
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or "_" in number:
            raise InputError(
                f"The {column} {cell[:40]!r} is not a number." if cell else f"It has no {column}."
            )
        return value
