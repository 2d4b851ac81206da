"""The films that a file may have been about, when it can't be read as labels."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, Note, Sheet
from pipeline.formats.finder import PICTURE_SUFFIXES
from pipeline.formats.pacing import paced
from pipeline.formats.sources import MAX_TEXT_BYTES, SourceFile
from pipeline.formats.tables import TABLE_SUFFIXES

SHAPE_WORDS = re.compile(r"box|xmin|points|polygon|coordinates|region|\d[ \t]+\.?\d\S*[ \t]+\.?\d")
PIECE = re.compile(r'[^"<>\r\n,;\t|]+')


def left_out(path: PurePosixPath, error: InputError) -> Note:
    return Note.of(path, error, "The file was left out.")


def unreadable(file: SourceFile, error: InputError) -> Sheet:
    """Labels that are broken leave their films unread. Anything else only keeps them from clean."""
    text = _text_of(file)
    is_labels = file.suffix not in TABLE_SUFFIXES and SHAPE_WORDS.search(text.lower())
    entries = _entries(file, text, error if is_labels else None)
    problem = left_out(file.path, error)
    return Sheet(file.path, file.suffix, entries, problems=[problem], is_unreadable=True)


def of_unknown_format(file: SourceFile) -> Sheet:
    text = _text_of(file)
    return Sheet(
        file.path, entries=_entries(file, text) if SHAPE_WORDS.search(text.lower()) else []
    )


def _text_of(file: SourceFile) -> str:
    with suppress(InputError):
        return file.head(MAX_TEXT_BYTES).decode(errors="replace")
    return ""


def _entries(file: SourceFile, text: str, fault: InputError | None = None) -> list[Entry]:
    """For the film that it is named after, and for each that it mentions."""
    pieces = (piece[0].strip() for piece in paced(PIECE.finditer(text)))
    names = dict.fromkeys(each for each in pieces if each.lower().endswith(tuple(PICTURE_SUFFIXES)))
    stem = file.path.stem
    return [
        Entry(stem, fault=fault, may_hide_boxes=True, is_own_file=True),
        *(Entry(name, fault=fault, may_hide_boxes=True, folder_hint=stem) for name in names),
    ]
