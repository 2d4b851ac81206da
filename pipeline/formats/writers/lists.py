"""The lists of films and of classes that go with label files."""

from collections.abc import Iterable, Sequence

from pipeline.formats import class_details
from pipeline.formats.dataset import DETAILS
from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.tables import csv_content

# An empty `inferred_weld` would invite weld ids that belong in `weld`.
ONLY_IF_USED = ("inferred_weld", "not_for_training")


def detail_columns(films: Sequence[ExportedFilm]) -> list[str]:
    used = {column for film in films for column in film.details}
    return [column for column in DETAILS if column in used or column not in ONLY_IF_USED]


def film_list_content(films: Sequence[ExportedFilm]) -> bytes:
    columns = detail_columns(films)
    rows = ([film.file_name, *map(film.details.get, columns)] for film in films)
    return csv_content(["file", *columns], rows)


def class_list_content(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def class_details_file(classes: Sequence[ExportedClass]) -> tuple[str, bytes]:
    rows = ([each.name, each.polarity, each.iso_number] for each in classes)
    return class_details.FILE_NAME, csv_content(class_details.HEADER, rows)
