"""Weld lists, and the other details of films that a table or a label file may give."""

import re
from collections.abc import Mapping
from typing import cast

from pipeline.errors import InputError
from pipeline.formats.attributes import YES
from pipeline.formats.cell_formats import Shown
from pipeline.formats.dataset import DETAILS, SPLIT_NAMES, FilmDetails
from pipeline.formats.numbers import NumberReader
from pipeline.text import fold, is_one_line

MAX_ID_LENGTH = 200
NUMBER_COLUMNS = ["mm_per_px", "thickness_mm"]
# What spreadsheets and people put where they have no value.
NO_ID = re.compile(
    r"#[a-z/0_]+[!?]|#n/?[avd]|#+|[-–—?\"〃″]+|ditto|n/a|nan|null|none|unknown|tb[acd]"
)
SHORTENED = re.compile(r"\d([.,]\d+)?e\+\d\d")
NO = ("0", "0.0", "false", "no", "n")
CHOICES: dict[str, tuple[Mapping[str, object], str]] = {
    "split": (SPLIT_NAMES, "train, val or test"),
    "polarity": ({"film": "film", "inverted": "inverted"}, "film or inverted"),
    "not_for_training": (dict.fromkeys(YES, True) | dict.fromkeys(NO, False), "yes or no"),
}


def read_details(
    cells: Mapping[str, str], numbers: NumberReader
) -> tuple[FilmDetails, list[InputError]]:
    """Empty cells say nothing. A bad one spares the others, above all the weld id."""
    details, faults = {}, []
    for column in DETAILS:
        try:
            if (cell := cells.get(column, "")).strip():
                details[column] = _read_cell(column, cell, numbers)
        except InputError as error:
            faults.append(error)
    return cast(FilmDetails, details), faults


def _read_cell(column: str, cell: str, numbers: NumberReader) -> object:
    if column in NUMBER_COLUMNS:
        if (number := numbers.read(cell, column, "mm")) <= 0:
            raise InputError(f"The {column} must be more than 0.")
        return number
    if isinstance(cell, Shown) and not cell.is_exact:
        raise InputError(f"The {column} is a date or the like, {cell}. Format its column as text.")
    cell = " ".join(cell.split())
    if column in CHOICES:
        choices, in_words = CHOICES[column]
        if fold(cell) not in choices:
            raise InputError(f"The {column} {cell[:40]!r} is not {in_words}.")
        return choices[fold(cell)]
    if NO_ID.fullmatch(fold(cell)):
        raise InputError(f"The {column} is {cell!r}, which is no id.")
    if SHORTENED.fullmatch(fold(cell)):
        raise InputError(f"A spreadsheet cut the {column} to {cell}. Format its column as text.")
    if len(cell) > MAX_ID_LENGTH or not is_one_line(cell):
        raise InputError(
            f"A {column} has at most {MAX_ID_LENGTH} characters, and no control codes."
        )
    return cell
