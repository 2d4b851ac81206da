"""CSV and xlsx as spreadsheets save them: any separator, a title above the header, empty rows."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from pipeline.formats.dataset import LineError
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.workbooks import worksheets

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx"}
SEPARATORS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 50
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

Columns = Mapping[str, Sequence[str]]
"""Each column, and the other headings that it may go by."""
Lines = Iterator[tuple[int, list[str]]]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """Has every known column, empty where the table has none."""


@dataclass(frozen=True)
class Table:
    columns: set[str]
    """The known columns that it has."""
    rows: list[Row]


def read_tables(file: SourceFile, columns: Columns, key: str) -> list[Table]:
    """The tables that have the `key` column and at least one other: one at most, or one a sheet."""
    if file.suffix == ".xlsx":
        tables = [_find_table(_filled(sheet), columns, key) for sheet in worksheets(file)]
        return [table for table in tables if table]
    text = file.text()
    for separator in SEPARATORS:
        if table := _find_table(_filled(_split(text, separator)), columns, key):
            return [table]
    return []


def _split(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise LineError(reader.line_num, f"It can't be read as a table: {error}.") from error


def _filled(lines: Lines) -> Lines:
    for line, cells in lines:
        if any(stripped := [cell.strip() for cell in cells]):
            yield line, stripped


def _find_table(lines: Lines, columns: Columns, key: str) -> Table | None:
    for line, cells in islice(lines, MAX_ROWS_ABOVE_HEADER):
        places = _column_places(cells, columns)
        if key in places and len(places) > 1:
            for column, indexes in places.items():
                if len(indexes) > 1:
                    raise LineError(line, f"The header has more than one {column} column.")
            return Table(set(places), list(_body(lines, cells, places, columns)))
    return None


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", fold(cell))


def _column_places(cells: list[str], columns: Columns) -> dict[str, list[int]]:
    """A column's own name wins over its other headings, and those count in their order."""
    headings = [_heading(cell) for cell in cells]
    places = {}
    for column, aliases in columns.items():
        for name in map(_heading, (column, *aliases)):
            if name in headings:
                places[column] = [index for index, other in enumerate(headings) if other == name]
                break
    return places


def _body(
    lines: Lines, header: list[str], places: dict[str, list[int]], columns: Columns
) -> Iterator[Row]:
    for line, cells in lines:
        if cells == header:
            continue
        if any(cells[len(header) :]):
            raise LineError(
                line, "The row has more cells than the header. Quote cells with commas."
            )
        padded = cells + [""] * len(header)
        known = {column: _unescaped(padded[indexes[0]]) for column, indexes in places.items()}
        yield Row(line, dict.fromkeys(columns, "") | known)


def _unescaped(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Text stays text in a spreadsheet. The byte order mark tells Excel that it is UTF-8."""
    yield codecs.BOM_UTF8
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row
        )
        yield line.getvalue().encode()


def csv_content(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    return b"".join(csv_lines(header, rows))
