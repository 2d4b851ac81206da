"""Finding the files in a user's folders. The client uses it too, so it loads no large library."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from pipeline.errors import InputError
from pipeline.text import fold

CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}


def is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$")) or fold(part) in CLUTTER_NAMES for part in path.parts)


def open_file(file: Path) -> BinaryIO:
    try:
        if file.is_symlink() and not file.exists():
            raise InputError("It is a link to a file that is gone.")
        if not file.is_file():
            raise InputError("It is neither a file nor a folder that can be read.")
        return file.open("rb")
    except OSError as error:
        raise InputError(f"It can't be opened: {error.strerror}.") from error


def clean_path(written: str) -> PurePosixPath:
    """A relative path from one written on any system. It never leads upwards."""
    printable = written.encode(errors="replace").decode()
    parts = unicodedata.normalize("NFC", printable).replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part not in ("", ".", "..")))


def files_under(paths: Sequence[Path]) -> dict[Path, PurePosixPath]:
    """Every file at or under the paths, named from the folder that holds them all."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
    # Not resolve(): a link keeps the name that its labels know it by.
    absolute = [Path(os.path.normpath(path.absolute())) for path in paths]
    root = Path(os.path.commonpath([path.parent for path in absolute]))
    seen: set[Path] = set()
    files = (file for path in absolute for file in _walk(path, seen, is_named=True))
    return {file: clean_path(str(file.relative_to(root))) for file in files}


def _walk(path: Path, seen_folders: set[Path], is_named: bool = False) -> Iterator[Path]:
    is_open = os.access(path, os.R_OK | os.X_OK) and path.is_dir()
    if not is_open or (path.name.startswith(".") and not is_named):
        yield path
    elif path.resolve() not in seen_folders:
        seen_folders.add(path.resolve())
        for child in sorted(path.iterdir()):
            yield from _walk(child, seen_folders)
