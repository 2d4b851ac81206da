"""Files that a user hands over, whether they lie on disk or were uploaded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from pipeline.errors import InputError
from pipeline.folders import clean_path, files_under, is_clutter, open_file

MAX_TEXT_BYTES = 256 * 2**20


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
        return cls(path or clean_path(file.name), file.stat().st_size, partial(open_file, file))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_clutter(self) -> bool:
        return is_clutter(self.path)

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


def local_files(paths: Sequence[Path]) -> list[SourceFile]:
    return [_found(file, path) for file, path in files_under(paths).items()]


def _found(file: Path, path: PurePosixPath) -> SourceFile:
    """What is no plain file stays in the list, so that it is reported when it is opened."""
    try:
        return SourceFile(path, file.stat().st_size, partial(open_file, file))
    except OSError:
        return SourceFile(path, 0, partial(open_file, file))
