"""The cells of xlsx files, as text."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl

from pipeline.errors import InputError
from pipeline.formats.archives import open_zip
from pipeline.formats.sources import MAX_TEXT_BYTES, SourceFile

MAX_COLUMNS = 200


def worksheets(file: SourceFile) -> list[Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet. Formulas give their saved values and never run."""
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        open_zip(stream, MAX_TEXT_BYTES)
        try:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            return [iter(_rows(sheet)) for sheet in book if sheet.sheet_state == "visible"]
        except MemoryError:
            raise
        except Exception as error:  # openpyxl has no error type of its own for bad files.
            raise InputError("It can't be read as an xlsx workbook.") from error


def _rows(sheet: Any) -> list[tuple[int, list[str]]]:
    # Many programs write the sheet's size wrongly.
    sheet.reset_dimensions()
    return [
        (number, [_text(cell) for cell in cells[:MAX_COLUMNS]])
        for number, cells in enumerate(sheet.iter_rows(), start=1)
        if cells
    ]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # A weld id such as 007.
    return str(value)
