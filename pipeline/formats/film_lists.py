"""Weld lists, and the other details of films that a table or a label file may give."""

from collections.abc import Mapping, Sequence

from pipeline.errors import InputError
from pipeline.films import Polarity
from pipeline.formats.dataset import SPLIT_NAMES, FilmDetails
from pipeline.formats.exported import ExportedFilm
from pipeline.formats.numbers import NumberReader
from pipeline.formats.sources import fold
from pipeline.formats.tables import csv_content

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
POLARITIES: dict[str, Polarity] = {"film": "film", "inverted": "inverted"}


def read_details(cells: Mapping[str, str], numbers: NumberReader) -> FilmDetails:
    """Empty cells say nothing."""
    details = FilmDetails()
    if weld := cells.get("weld"):
        details["weld"] = _checked_id(weld, "weld id")
    if component := cells.get("component_id"):
        details["component_id"] = _checked_id(component, "component id")
    if split := cells.get("split"):
        if fold(split) not in SPLIT_NAMES:
            raise InputError(f"The split {split[:40]!r} is not train, val or test.")
        details["split"] = SPLIT_NAMES[fold(split)]
    if polarity := cells.get("polarity"):
        if fold(polarity) not in POLARITIES:
            raise InputError(f"The polarity {polarity[:40]!r} is not film or inverted.")
        details["polarity"] = POLARITIES[fold(polarity)]
    if scale := cells.get("mm_per_px"):
        details["mm_per_px"] = _positive(numbers.read(scale, "scale"), "scale")
    if thickness := cells.get("thickness_mm"):
        details["thickness_mm"] = _positive(numbers.read(thickness, "thickness"), "thickness")
    return details


def _checked_id(written: str, what: str) -> str:
    text = " ".join(written.split())
    if len(text) > MAX_ID_LENGTH or not text.isprintable():
        raise InputError(f"A {what} has at most {MAX_ID_LENGTH} printable characters.")
    return text


def _positive(number: float, what: str) -> float:
    if number <= 0:
        raise InputError(f"The {what} must be more than 0.")
    return number


def detail_cells(film: ExportedFilm) -> list[object]:
    return [film.details.get(column) for column in DETAIL_COLUMNS]


def film_list_content(films: Sequence[ExportedFilm]) -> bytes:
    rows = ([film.file_name, *detail_cells(film)] for film in films)
    return csv_content(["file", *DETAIL_COLUMNS], rows)
