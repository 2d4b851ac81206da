"""YOLO labels: a text file for each picture, with a line for each box."""

import math
import re

from pipeline.boxes import Box
from pipeline.formats.dataset import Entry, FilmLabels, LineError, Shape, Sheet
from pipeline.formats.sources import SourceFile

MAX_LABEL_FILE_BYTES = 8 * 2**20
# Boxes may overhang a little. Larger numbers are pixels or percentages.
MAX_FRACTION = 1.5
FIRST_LINE = re.compile(rb"(\xef\xbb\xbf)?\s*\d+(\.0*)?([ \t]+[-+.,\de]+){4}")


def looks_like_labels(file: SourceFile) -> bool:
    return FIRST_LINE.match(file.head(400)) is not None


def read_yolo(file: SourceFile, class_names: list[str]) -> Sheet:
    shapes = [
        _parse_line(line, number, class_names)
        for number, line in enumerate(file.text(MAX_LABEL_FILE_BYTES).splitlines(), start=1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    entry = Entry(file.path.stem, labels=FilmLabels(file.path, shapes, are_fractions=True))
    return Sheet(file.path, "YOLO", [entry])


def _parse_line(line: str, number: int, class_names: list[str]) -> Shape:
    try:
        # Spaces part the numbers, so a comma inside one is a decimal comma.
        index, *values = (float(word.strip(",").replace(",", ".")) for word in line.split())
    except ValueError:
        raise LineError(number, "Expected a class index and numbers, parted by spaces.") from None
    is_outline = len(values) >= 6 and len(values) % 2 == 0
    if len(values) != 4 and not is_outline:
        raise LineError(number, f"Expected 4 numbers after the class index, not {len(values)}.")
    if not index.is_integer() or not 0 <= index < len(class_names):
        remedy = "" if class_names else " Add a data.yaml or classes.txt that names the classes."
        raise LineError(number, f"Class index {index:g} has no name.{remedy}")
    if not all(math.isfinite(value) and abs(value) <= MAX_FRACTION for value in values):
        raise LineError(number, "Coordinates must be fractions of the picture's size, 0 to 1.")
    if is_outline:
        box = Box.around(zip(values[::2], values[1::2], strict=True))
    else:
        box = Box.from_centre(*values)
    return Shape(class_names[int(index)], box, number, from_outline=is_outline)
