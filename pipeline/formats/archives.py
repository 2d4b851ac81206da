"""Zip files, read in place. Nothing is unpacked under its own name, so nothing can escape."""

import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import IO, BinaryIO, cast

from pipeline.errors import InputError
from pipeline.films import MAX_FILE_BYTES
from pipeline.folders import clean_path
from pipeline.formats.sources import SourceFile

MAX_MEMBERS = 250_000
MAX_UNPACKED_BYTES = 200 * 2**30
# Radiographs shrink a few times and masks a few hundred, so only large archives are held to this.
MAX_RATIO = 200
RATIO_HOLDS_FROM_BYTES = 256 * 2**20
IN_MEMORY_BYTES = 32 * 2**20
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def open_zip(stream: BinaryIO, max_unpacked_bytes: int = MAX_UNPACKED_BYTES) -> zipfile.ZipFile:
    """Checks the limits from the directory alone. zipfile never reads past a stated size."""
    try:
        try:
            # macOS writes UTF-8 names without marking them so.
            archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(stream)
    except DAMAGE as error:
        raise InputError("The archive is truncated or damaged.") from error
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS:
        raise InputError(f"It holds more than the limit of {MAX_MEMBERS:,} files.")
    if unpacked > max_unpacked_bytes:
        raise InputError(
            f"It unpacks to more than the limit of {max_unpacked_bytes / 2**30:g} GiB."
        )
    if unpacked > max(RATIO_HOLDS_FROM_BYTES, MAX_RATIO * stream.seek(0, 2)):
        raise InputError(f"It unpacks to more than the limit of {MAX_RATIO} times its size.")
    if any(member.flag_bits & 1 for member in members):
        raise InputError("It needs a password. Unpack it first.")
    return archive


def _open_source(file: SourceFile) -> zipfile.ZipFile:
    stream = file.open()
    try:
        archive = open_zip(stream)
    except InputError:
        stream.close()
        raise
    weakref.finalize(archive, stream.close)
    return archive


class Unpacker:
    """Keeps a few archives open, since reading a directory costs as much as it is long."""

    def __init__(self) -> None:
        self._archive = lru_cache(maxsize=8)(_open_source)

    def members(self, file: SourceFile) -> list[SourceFile]:
        """As though they lay in a folder with the archive's name."""
        members = []
        for info in self._archive(file).infolist():
            if not info.is_dir():
                unpack = partial(self._unpack, file, info)
                path = file.path / clean_path(info.filename)
                copy, peek = partial(_seekable_copy, unpack), partial(_head, unpack)
                members.append(SourceFile(path, info.file_size, copy, peek))
        return members

    def _unpack(self, file: SourceFile, info: zipfile.ZipInfo) -> IO[bytes]:
        if info.file_size > MAX_FILE_BYTES:
            raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB.")
        # zipfile inflates these two a block at a time, and the others without any bound.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("It is packed by another method than Deflate. Unpack it first.")
        return self._archive(file).open(info)


@contextmanager
def _unpacking(unpack: Callable[[], IO[bytes]]) -> Iterator[IO[bytes]]:
    try:
        with unpack() as stream:
            yield stream
    except DAMAGE as error:
        raise InputError("It is damaged in its archive.") from error


def _head(unpack: Callable[[], IO[bytes]], size_bytes: int) -> bytes:
    with _unpacking(unpack) as stream:
        return stream.read(size_bytes)


def _seekable_copy(unpack: Callable[[], IO[bytes]]) -> BinaryIO:
    """Decoders jump about, and each jump back in a packed stream would unpack it again."""
    copy = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
    with _unpacking(unpack) as stream:
        shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return cast(BinaryIO, copy)
