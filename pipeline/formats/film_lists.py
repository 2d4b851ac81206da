"""Weld lists, and the other details of films that a table or a label file may give."""

from collections.abc import Mapping
from typing import cast

from pipeline.errors import InputError
from pipeline.formats.dataset import SPLIT_NAMES, FilmDetails
from pipeline.formats.numbers import NumberReader
from pipeline.formats.sources import fold, is_one_line

MAX_ID_LENGTH = 200
FILE_HEADINGS = ["file name", "film", "film name", "image", "image name", "picture", "path"]
DETAIL_COLUMNS = {
    "weld": ["weld id", "weld no", "weld number", "weld name", "joint", "seam", "clip", "group"],
    "split": ["subset", "set"],
    "mm_per_px": ["mm/px", "mm per pixel", "mm/pixel", "pixel size mm", "pixel spacing mm"],
    "thickness_mm": ["thickness", "wall thickness", "wall thickness mm"],
    "component_id": ["component"],
    "polarity": [],
}
NUMBER_COLUMNS = ["mm_per_px", "thickness_mm"]
CHOICES: dict[str, tuple[Mapping[str, str], str]] = {
    "split": (SPLIT_NAMES, "train, val or test"),
    "polarity": ({"film": "film", "inverted": "inverted"}, "film or inverted"),
}


def read_details(
    cells: Mapping[str, str], numbers: NumberReader
) -> tuple[FilmDetails, list[InputError]]:
    """Empty cells say nothing. A bad one spares the others, above all the weld id."""
    details, faults = {}, []
    for column in DETAIL_COLUMNS:
        try:
            if cell := " ".join(cells.get(column, "").split()):
                details[column] = _read_cell(column, cell, numbers)
        except InputError as error:
            faults.append(error)
    return cast(FilmDetails, details), faults


def _read_cell(column: str, cell: str, numbers: NumberReader) -> object:
    if column in NUMBER_COLUMNS:
        if (number := numbers.read(cell, column)) <= 0:
            raise InputError(f"The {column} must be more than 0.")
        return number
    if column in CHOICES:
        choices, in_words = CHOICES[column]
        if fold(cell) not in choices:
            raise InputError(f"The {column} {cell[:40]!r} is not {in_words}.")
        return choices[fold(cell)]
    if len(cell) > MAX_ID_LENGTH or not is_one_line(cell):
        raise InputError(
            f"A {column} has at most {MAX_ID_LENGTH} characters, and no control codes."
        )
    return cell
