"""Label formats, one module each, and the reading of a folder that holds any of them."""

from pipeline.formats.dataset import Dataset, FilmDetails, FilmLabels, Note, Shape, Split
from pipeline.formats.reading import read_dataset
from pipeline.formats.sources import SourceFile, local_files

__all__ = [
    "Dataset",
    "FilmDetails",
    "FilmLabels",
    "Note",
    "Shape",
    "SourceFile",
    "Split",
    "local_files",
    "read_dataset",
]
