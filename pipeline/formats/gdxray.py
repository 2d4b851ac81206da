"""GDXray's ground_truth.txt: a row for each box, of picture number, x1, x2, y1 and y2."""

import math
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from pipeline.boxes import Box
from pipeline.formats.dataset import DEFAULT_CLASS, Entry, FilmLabels, LineError, Shape, Sheet
from pipeline.formats.finder import stem_of
from pipeline.formats.pacing import paced
from pipeline.formats.sources import SourceFile
from pipeline.text import fold

# MATLAB's first pixel spans 0.5 to 1.5, and ours 0 to 1.
MATLAB_OFFSET_PX = 0.5


def is_gdxray_truth(file: SourceFile) -> bool:
    return fold(file.path.name) == "ground_truth.txt"


def read_gdxray(file: SourceFile, beside: Iterable[PurePosixPath]) -> Sheet:
    """Pictures are called SERIES_NUMBER, and a series has a folder of its name."""
    found = {match[1] for path in beside if (match := re.fullmatch(r"(.*)_\d{4}", stem_of(path)))}
    series = found.pop() if len(found) == 1 else file.path.parent.name
    entries: dict[float, Entry] = {}
    for line, text in paced(enumerate(file.text().splitlines(), start=1)):
        if not text.strip():
            continue
        try:
            number, x1, x2, y1, y2 = values = [float(word) for word in text.split()]
            if not number.is_integer() or not all(map(math.isfinite, values)):
                raise ValueError
        except ValueError:
            raise LineError(line, "Expected a picture's number, x1, x2, y1 and y2.") from None
        box = Box.from_corners(x1, y1, x2, y2).shifted(-MATLAB_OFFSET_PX, -MATLAB_OFFSET_PX)
        new = Entry(f"{series}_{number:04.0f}", line, FilmLabels(file.path, []))
        labels = entries.setdefault(number, new).labels
        assert labels
        labels.shapes.append(Shape(DEFAULT_CLASS, box, line))
    return Sheet(file.path, "GDXray", list(entries.values()))
