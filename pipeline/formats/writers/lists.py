"""The lists of films and of classes that go with label files."""

from collections.abc import Iterable, Sequence

from pipeline.formats import class_details
from pipeline.formats.dataset import DETAILS
from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.tables import csv_content


def detail_columns(films: Sequence[ExportedFilm]) -> list[str]:
    """An empty `inferred_weld` is left out, as it would invite weld ids that belong in `weld`."""
    is_inferred = any("inferred_weld" in film.details for film in films)
    return [column for column in DETAILS if column != "inferred_weld" or is_inferred]


def film_list_content(films: Sequence[ExportedFilm]) -> bytes:
    columns = detail_columns(films)
    rows = ([film.file_name, *map(film.details.get, columns)] for film in films)
    return csv_content(["file", *columns], rows)


def class_list_content(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def class_details_file(classes: Sequence[ExportedClass]) -> tuple[str, bytes]:
    rows = ([each.name, each.polarity, each.iso_number] for each in classes)
    return class_details.FILE_NAME, csv_content(class_details.HEADER, rows)
