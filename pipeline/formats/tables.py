"""Tables as spreadsheets save them: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.formats.dataset import LineError
from pipeline.formats.sources import SourceFile, fold

SEPARATORS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 50

Columns = Mapping[str, Sequence[str]]
"""Each column, and the other headings that it may go by."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """Has every known column, empty where the table has none."""


def read_table(file: SourceFile, columns: Columns, required: Sequence[str]) -> list[Row] | None:
    """None if no header holds the required columns."""
    text = file.text()
    for separator in SEPARATORS:
        rows = _split(text, separator)
        for line, cells in islice(rows, MAX_ROWS_ABOVE_HEADER):
            places = _column_places(cells, columns)
            if all(column in places for column in required):
                _refuse_repeats(places, line)
                return list(_body(rows, cells, places, columns))
    return None


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise LineError(reader.line_num, f"It can't be read as a table: {error}.") from error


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


def _refuse_repeats(places: dict[str, list[int]], line: int) -> None:
    for column, indexes in places.items():
        if len(indexes) > 1:
            raise LineError(line, f"The header has more than one {column} column.")


def _body(
    rows: Iterator[tuple[int, list[str]]],
    header: list[str],
    places: dict[str, list[int]],
    columns: Columns,
) -> Iterator[Row]:
    for line, cells in rows:
        if cells == header:
            continue
        if any(cells[len(header) :]):
            raise LineError(
                line, "The row has more cells than the header. Quote cells with commas."
            )
        padded = cells + [""] * len(header)
        known = {column: padded[indexes[0]] for column, indexes in places.items()}
        yield Row(line, dict.fromkeys(columns, "") | known)
