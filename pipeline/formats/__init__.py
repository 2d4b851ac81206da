"""Label formats, one module each, and the reading of a folder that holds any of them."""

from pipeline.formats.columns import COLUMN_MEANINGS, check_choices
from pipeline.formats.dataset import (
    ColumnReading,
    Dataset,
    FilmDetails,
    FilmLabels,
    Note,
    Shape,
    Split,
    TableReading,
)
from pipeline.formats.reading import read_dataset
from pipeline.formats.sources import SourceFile, local_files

__all__ = [
    "COLUMN_MEANINGS",
    "ColumnReading",
    "Dataset",
    "FilmDetails",
    "FilmLabels",
    "Note",
    "Shape",
    "SourceFile",
    "Split",
    "TableReading",
    "check_choices",
    "local_files",
    "read_dataset",
]
