"""A table with a row for each box."""

from collections.abc import Iterator, Sequence

from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.tables import csv_content
from pipeline.formats.writers.lists import class_details_file, class_list_content, detail_columns


def csv_files(
    classes: Sequence[ExportedClass], films: Sequence[ExportedFilm]
) -> Iterator[tuple[str, bytes]]:
    rows, columns = [], detail_columns(films)
    for film in films:
        details = [film.details.get(column) for column in columns]
        boxes: list[list[object]] = [
            [name, box.x, box.y, box.right, box.bottom, int(uncertain)]
            for name, box, *_, uncertain in film.shapes(classes)
        ]
        for cells in boxes or [[None] * 6]:
            rows.append([film.file_name, *cells, film.width, film.height, *details])
    header = [
        "file",
        "class",
        *("xmin", "ymin", "xmax", "ymax"),
        "uncertain",
        "image_width",
        "image_height",
        *columns,
    ]
    yield "labels.csv", csv_content(header, rows)
    yield class_details_file(classes)
    yield "classes.txt", class_list_content(each.name for each in classes)
