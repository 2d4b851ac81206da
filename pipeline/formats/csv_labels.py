"""Tables with a row for each box, or for each film."""

from collections.abc import Callable, Iterator

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, FilmLabels, LineError, Note, Shape, Sheet
from pipeline.formats.film_lists import (
    DETAIL_COLUMNS,
    FILE_HEADINGS,
    NUMBER_COLUMNS,
    read_details,
)
from pipeline.formats.numbers import NumberReader
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.tables import Row, Table, read_tables

GEOMETRY_COLUMNS = {
    "xmin": ["x1", "xtl", "left"],
    "ymin": ["y1", "ytl", "top"],
    "xmax": ["x2", "xbr", "right"],
    "ymax": ["y2", "ybr", "bottom"],
    "x": ["bbox x"],
    "y": ["bbox y"],
    "x centre": ["x center", "centre x", "center x", "cx", "xc"],
    "y centre": ["y center", "centre y", "center y", "cy", "yc"],
    "width": ["bbox width", "w"],
    "height": ["bbox height", "h"],
    "image width": ["film width", "img width"],
    "image height": ["film height", "img height"],
}
COLUMNS = {
    "file": [*FILE_HEADINGS, "name"],
    "class": ["class name", "label", "label name", "category", "defect", "defect type", "type"],
    "uncertain": [],
    **GEOMETRY_COLUMNS,
    **DETAIL_COLUMNS,
}
CORNERS = ("xmin", "ymin", "xmax", "ymax")
LAYOUTS: dict[tuple[str, ...], Callable[..., Box]] = {
    CORNERS: Box.from_corners,
    ("x", "y", "width", "height"): Box,
    ("xmin", "ymin", "width", "height"): Box,
    ("x centre", "y centre", "width", "height"): Box.from_centre,
}
POSITION_COLUMNS = {column for layout in LAYOUTS for column in layout} - {"width", "height"}


def read_table_file(file: SourceFile) -> Sheet | None:
    """None if the file holds neither labels nor details of films."""
    sheet = Sheet(file.path, "CSV")
    useful = POSITION_COLUMNS | set(DETAIL_COLUMNS)
    tables = [table for table in read_tables(file, COLUMNS, "file") if table.columns & useful]
    for table in tables:
        numeric = (*GEOMETRY_COLUMNS, *NUMBER_COLUMNS)
        numbers = NumberReader(row.cells[column] for row in table.rows for column in numeric)
        if table.columns & POSITION_COLUMNS:
            sheet.entries += _label_entries(sheet, table, numbers)
        if table.columns & set(DETAIL_COLUMNS):
            sheet.entries += _detail_entries(sheet, table, numbers)
    return sheet if tables else None


def _detail_entries(sheet: Sheet, table: Table, numbers: NumberReader) -> Iterator[Entry]:
    is_weld_list = table.columns <= {"file", "weld", "split"} and "weld" in table.columns
    seen = set()
    for line, cells in table.rows:
        said = (cells["file"], *(cells[column] for column in DETAIL_COLUMNS))
        if said in seen:
            continue
        seen.add(said)
        details, faults = read_details(cells, numbers)
        if is_weld_list and not cells["weld"]:
            faults.append(InputError("It has no weld id. Fill in every row, also merged cells."))
        sheet.problems += [Note(sheet.source, str(fault), line) for fault in faults]
        if details:
            yield Entry(cells["file"], line, details=details)


def _label_entries(sheet: Sheet, table: Table, numbers: NumberReader) -> Iterator[Entry]:
    layout = next((layout for layout in LAYOUTS if table.columns >= set(layout)), None)
    if layout is None or "class" not in table.columns:
        raise InputError("Boxes need the columns class, xmin, ymin, xmax and ymax.")
    rows_of: dict[str, list[Row]] = {}
    for row in table.rows:
        if not row.cells["file"]:
            raise LineError(row.line, "The row names no file. Fill it in, also under merged cells.")
        rows_of.setdefault(row.cells["file"], []).append(row)
    entries = [_entry(sheet, name, rows, layout, numbers) for name, rows in rows_of.items()]
    shapes = [shape for entry in entries if entry.labels for shape in entry.labels.shapes]
    # No table of real defects keeps within the film's first pixel or two.
    are_fractions = all(max(shape.box.right, shape.box.bottom) < 1.5 for shape in shapes)
    for entry in entries:
        if entry.labels and are_fractions:
            entry.labels = FilmLabels(sheet.source, entry.labels.shapes, are_fractions=True)
        yield entry


def _entry(
    sheet: Sheet, name: str, rows: list[Row], layout: tuple[str, ...], numbers: NumberReader
) -> Entry:
    """A row with neither class nor box says that the film is read and clean."""
    shapes, size = [], None
    for line, cells in rows:
        try:
            if cells["class"] or any(cells[column] for column in layout[:2]):
                box = LAYOUTS[layout](*(numbers.read(cells[column], column) for column in layout))
                uncertain = fold(cells["uncertain"]) in ("1", "true", "yes", "x")
                shapes.append(Shape(cells["class"], box, line, uncertain=uncertain))
            prefix = "" if layout == CORNERS and not cells["image width"] else "image "
            sides = [f"{prefix}width", f"{prefix}height"]
            # Beside corners, a plain width is the picture's, unless it equals the box's.
            if all(cells[side] for side in sides):
                width, height = (numbers.read(cells[side], side) for side in sides)
                is_of_box = bool(shapes) and abs(shapes[-1].box.width - width) <= 1
                size = None if is_of_box and not prefix else (width, height)
        except InputError as error:
            return Entry(name, line, fault=LineError(line, str(error)))
    return Entry(name, rows[0].line, FilmLabels(sheet.source, shapes, drawn_on_px=size))
