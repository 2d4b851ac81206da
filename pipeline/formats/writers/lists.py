"""The lists of films and of classes that go with label files."""

from collections.abc import Iterable, Sequence

from pipeline.formats.dataset import DETAILS
from pipeline.formats.exported import ExportedFilm
from pipeline.formats.tables import csv_content


def detail_cells(film: ExportedFilm) -> list[object]:
    return [film.details.get(column) for column in DETAILS]


def film_list_content(films: Sequence[ExportedFilm]) -> bytes:
    rows = ([film.file_name, *detail_cells(film)] for film in films)
    return csv_content(["file", *DETAILS], rows)


def class_list_content(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
