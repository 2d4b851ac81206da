"""Files that a user hands over, whether they lie on disk or were uploaded."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from pipeline.errors import InputError
from pipeline.text import fold

MAX_TEXT_BYTES = 256 * 2**20
CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class SourceFile:
    path: PurePosixPath
    """Where it lay among the files that came with it."""
    size_bytes: int
    open: Callable[[], BinaryIO]
    peek: Callable[[int], bytes] | None = None
    """Reads the first bytes, where that is cheaper than opening the file."""

    @classmethod
    def on_disk(cls, file: Path, path: PurePosixPath | None = None) -> "SourceFile":
        if not file.is_file():
            raise InputError(f"{file}: there is no such file.")
        return cls(path or clean_path(file.name), file.stat().st_size, partial(_open, file))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_clutter(self) -> bool:
        return any(
            part.startswith((".", "~$")) or fold(part) in CLUTTER_NAMES for part in self.path.parts
        )

    def frame_name(self, frame: int, frame_count: int) -> str:
        """What the film in one of the file's frames is called."""
        if frame_count == 1:
            return self.path.name
        number = str(frame + 1).zfill(len(str(frame_count)))
        return f"{self.path.stem}-frame{number}{self.path.suffix}"

    def head(self, size_bytes: int) -> bytes:
        if self.peek:
            return self.peek(size_bytes)
        with self.open() as stream:
            return stream.read(size_bytes)

    def content(self, max_bytes: int = MAX_TEXT_BYTES) -> bytes:
        if self.size_bytes > max_bytes:
            raise InputError(f"It is over the limit of {max_bytes / 2**20:g} MiB for such a file.")
        return self.head(self.size_bytes)

    def text(self, max_bytes: int = MAX_TEXT_BYTES, encoding: str = "") -> str:
        try:
            return self.content(max_bytes).decode(encoding or "utf-8-sig")
        except (UnicodeError, LookupError) as error:
            message = f"It can't be read as {encoding or 'UTF-8'} text. Save it again as UTF-8."
            raise InputError(message) from error


def _open(file: Path) -> BinaryIO:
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


def local_files(paths: Sequence[Path]) -> list[SourceFile]:
    """Every file at or under the paths, named from the folder that holds them all."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
    # Not resolve(): a link keeps the name that its labels know it by.
    absolute = [Path(os.path.normpath(path.absolute())) for path in paths]
    root = Path(os.path.commonpath([path.parent for path in absolute]))
    seen: set[Path] = set()
    files = dict.fromkeys(file for path in absolute for file in _walk(path, seen, is_named=True))
    return [_found(file, clean_path(str(file.relative_to(root)))) for file in files]


def _found(file: Path, path: PurePosixPath) -> SourceFile:
    """What is no plain file stays in the list, so that it is reported when it is opened."""
    try:
        return SourceFile(path, file.stat().st_size, partial(_open, file))
    except OSError:
        return SourceFile(path, 0, partial(_open, file))


def _walk(path: Path, seen_folders: set[Path], is_named: bool = False) -> Iterator[Path]:
    is_open = os.access(path, os.R_OK | os.X_OK) and path.is_dir()
    if not is_open or (path.name.startswith(".") and not is_named):
        yield path
    elif path.resolve() not in seen_folders:
        seen_folders.add(path.resolve())
        for child in sorted(path.iterdir()):
            yield from _walk(child, seen_folders)
