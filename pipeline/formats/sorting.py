"""Sorts a heap of files into pictures and the rest, by their content, opening zips on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.films import HEAD_BYTES, is_film
from pipeline.formats import masks
from pipeline.formats.archives import Unpacker
from pipeline.formats.dataset import Note
from pipeline.formats.finder import OTHER_PICTURE_SUFFIXES, PICTURE_SUFFIXES, PictureFinder
from pipeline.formats.pacing import paced
from pipeline.formats.sources import SourceFile
from pipeline.text import fold

OTHER_ARCHIVE_SUFFIXES = {".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz"}
TEXT_SUFFIXES = {
    *(".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".xml", ".yaml", ".yml", ".names"),
    *(".labels", ".data", ".cache", ".md", ".html", ".docx", ".log", ".ini", ".cfg", ".py", ".sh"),
    *(".doc", ".odt", ".rtf", ".pptx", ".pdf"),
}
TEXT_NAMES = {"dicomdir", "readme", "license", "licence"}
NO_KNOWN_PICTURE = "Its content is not PNG, JPEG, BMP, TIFF or DICOM."
REFUSALS = {
    **dict.fromkeys(
        PICTURE_SUFFIXES | OTHER_PICTURE_SUFFIXES,
        NO_KNOWN_PICTURE,
    ),
    **dict.fromkeys(OTHER_ARCHIVE_SUFFIXES, "Only zip archives are opened. Unpack it first."),
}


@dataclass
class Heap:
    """Every file is in exactly one of these."""

    pictures: dict[PurePosixPath, SourceFile] = field(default_factory=dict)
    masks: dict[PurePosixPath, SourceFile] = field(default_factory=dict)
    others: dict[PurePosixPath, SourceFile] = field(default_factory=dict)
    refused: list[Note] = field(default_factory=list)
    clutter: list[Note] = field(default_factory=list)


def sort_files(files: Iterable[SourceFile]) -> Heap:
    heap = Heap()
    _sort_into(heap, files, Unpacker())
    return heap


def films_to_search(files: Iterable[SourceFile]) -> tuple[list[SourceFile], list[Note], list[Note]]:
    """The films, the files that are surely none, and those that may be but can't be read."""
    heap = sort_files(files)
    finder = PictureFinder(heap.pictures)
    films, unused, left_out = heap.pictures, heap.clutter, heap.refused
    for path, file in heap.masks.items():
        if finder.namesakes(masks.masked_picture(path).name):
            unused.append(Note(path, "It is the mask of a film."))
        else:
            films[path] = file
    for path, file in heap.others.items():
        if file.suffix in TEXT_SUFFIXES or fold(path.name) in TEXT_NAMES:
            unused.append(Note(path, "It is no picture."))
        else:
            left_out.append(Note(path, NO_KNOWN_PICTURE))
    return [films[path] for path in sorted(films)], unused, left_out


def _sort_into(heap: Heap, files: Iterable[SourceFile], unpacker: Unpacker | None) -> None:
    for file in paced(sorted(files, key=lambda file: file.path), every=1):
        try:
            if file.is_clutter:
                heap.clutter.append(Note(file.path, "It is a hidden or system file."))
            elif any(file.path in kind for kind in (heap.pictures, heap.masks, heap.others)):
                raise InputError("Another file has the same path.")
            elif is_film(file.head(HEAD_BYTES)) and fold(file.path.name) != "dicomdir":
                (heap.masks if masks.is_mask(file) else heap.pictures)[file.path] = file
            elif file.suffix in REFUSALS:
                raise InputError(REFUSALS[file.suffix])
            elif file.suffix != ".zip":
                heap.others[file.path] = file
            elif unpacker:
                _sort_into(heap, unpacker.members(file), None)
            else:
                raise InputError("Archives inside archives are not opened. Import it by itself.")
        except InputError as error:
            heap.refused.append(Note.of(file.path, error))
