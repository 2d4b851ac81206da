"""What reading a folder gives, whatever format its labels had."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.sources import SourceFile, fold

Split = Literal["train", "val", "test"]
SPLIT_NAMES: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}


class LineError(InputError):
    """A fault at a known line of a file."""

    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


class Note(NamedTuple):
    path: PurePosixPath
    message: str
    line: int | None = None

    @classmethod
    def of(cls, path: PurePosixPath, error: InputError, consequence: str = "") -> "Note":
        line = error.line if isinstance(error, LineError) else None
        return cls(path, f"{error} {consequence}".strip(), line)

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}" if self.line else str(self.path)


class Shape(NamedTuple):
    class_name: str
    box: Box
    line: int | None = None
    from_outline: bool = False
    """True when the box stands in for a polygon or a rotated box."""


@dataclass(frozen=True)
class FilmLabels:
    """All the labels of one film. No shapes means that it was read and found clean."""

    source: PurePosixPath
    shapes: list[Shape]
    are_fractions: bool = False
    """True when boxes are fractions of the film's width and height, not pixels."""


@dataclass
class Dataset:
    """The dictionaries are keyed by the path of a picture."""

    pictures: dict[PurePosixPath, SourceFile] = field(default_factory=dict)
    class_names: list[str] = field(default_factory=list)
    labels: dict[PurePosixPath, FilmLabels] = field(default_factory=dict)
    splits: dict[PurePosixPath, Split] = field(default_factory=dict)
    welds: dict[PurePosixPath, str] = field(default_factory=dict)
    refused: list[Note] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)

    def add_classes(self, names: list[str]) -> None:
        known = {fold(name) for name in self.class_names}
        self.class_names += [name for name in names if fold(name) not in known]
