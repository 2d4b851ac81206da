"""The cells of xlsx files, as the sheets show them."""

import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from pipeline.errors import InputError
from pipeline.formats.archives import open_zip
from pipeline.formats.cell_formats import shown
from pipeline.formats.dataset import LineError
from pipeline.formats.pacing import paced
from pipeline.formats.sources import MAX_TEXT_BYTES, SourceFile

MAX_ROW = 2**20
MAX_CELLS = 20_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]


def worksheets(file: SourceFile, unused: set[str]) -> dict[str, list[Row]]:
    """The filled rows of each visible sheet. Formulas give their saved values and never run."""
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        open_zip(stream, MAX_TEXT_BYTES)
        with _as_workbook():
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        unused |= {f"the hidden sheet {s.title!r}" for s in book if s.sheet_state != "visible"}
        grid = _Grid()
        return {s.title: grid.rows_of(s) for s in book if s.sheet_state == "visible"}


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:  # openpyxl has no error type of its own for bad files.
        raise InputError("It can't be read as an xlsx workbook.") from error


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula that was never calculated must not pass for an empty cell."""
        cell = super().parse_cell(element)
        is_formula = element.find(FORMULA_TAG) is not None and element.get("t") != "str"
        return cell | {"value": "#UNCALCULATED!"} if is_formula and cell["value"] is None else cell


class _Grid:
    """Counts the cells of one workbook, gaps and merged ones included, against the limit."""

    def __init__(self) -> None:
        self._cell_count = 0

    def rows_of(self, sheet: Any) -> list[Row]:
        merged: list[Any] = []
        rows = sorted(paced(self._parse(sheet, merged)), key=lambda row: row.line)
        lines = [row.line for row in rows]
        for area in paced(merged):
            first, end = bisect_right(lines, area.min_row), bisect_right(lines, area.max_row)
            if first and lines[first - 1] == area.min_row:
                for cell in rows[first - 1].cells[area.min_col - 1 : area.min_col]:
                    for row in rows[first:end]:
                        self._put(row, area.min_col, cell)
        return [row for row in rows if any(row.cells)]

    def _parse(self, sheet: Any, merged: list[Any]) -> Iterator[Row]:
        """The sheet's own iterator makes up every missing row, and tells of no merged cells."""
        with _as_workbook(), sheet._get_source() as source:
            dates = sheet.parent._date_formats
            parser: Any = _Parser(source, sheet._shared_strings, True, date_formats=dates)
            for line, cells in parser.parse():
                if line > MAX_ROW:
                    raise LineError(None, f"It has a row past the limit of {MAX_ROW:,} rows.")
                row = Row(line, [])
                for cell in cells:
                    if cell["value"] is not None:
                        code = ReadOnlyCell(sheet, **cell).number_format or "General"
                        self._put(row, cell["column"], shown(cell["value"], code))
                if row.cells:
                    yield row
            merged += parser.merged_cells.mergeCell if parser.merged_cells else []

    def _put(self, row: Row, column: int, text: str) -> None:
        gap = max(column - len(row.cells), 0)
        self._cell_count += gap or 1
        if self._cell_count > MAX_CELLS:
            raise InputError(f"It has more than the limit of {MAX_CELLS:,} cells.")
        row.cells.extend([""] * gap)
        row.cells[column - 1] = text
