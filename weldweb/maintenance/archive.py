"""A backup is a plain tar file, written and read one member at a time.

manifest.json            the release, the migrations, and each table's columns and number of rows
tables/TABLE/N.jsonl.gz  a few megabytes of rows
files/NAME               a stored file
SHA256SUMS               the hash of every member before it, in order
"""

import gzip
import hashlib
import io
import json
import os
import re
import tarfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast

from django.conf import settings
from pydantic import BaseModel

from annotations.storage.files import check_room, hash_of
from pipeline.errors import InputError
from weldweb import __version__
from weldweb.maintenance.schema import Schema

FORMAT = 1
MANIFEST, HASHES, TABLES, FILES = "manifest.json", "SHA256SUMS", "tables/", "files/"
PART_BYTES = 2 * 2**20
MAX_PART_BYTES = 256 * 2**20
MAX_MANIFEST_BYTES = 2**20
MAX_HASH_LINE_BYTES = 4096
CHUNK_BYTES = 2**20
END_OF_TAR = bytes(2 * tarfile.BLOCKSIZE)


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int
    """The highest that was ever given out, so that no deleted row's is used again."""


class Manifest(BaseModel):
    format: int
    weldweb: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]


class UnreadableError(Exception):
    """A file that was to go into a backup, rather than the backup, is at fault."""


class Writer:
    def __init__(self, stream: IO[bytes], hashes: IO[bytes]) -> None:
        """The hashes wait in a second, empty file on the same disk."""
        self._stream = stream
        self._hashes = hashes
        self._is_on_home_disk = os.fstat(hashes.fileno()).st_dev == settings.HOME.stat().st_dev

    def add_manifest(self, manifest: Manifest) -> None:
        self.add(MANIFEST, io.BytesIO(manifest.model_dump_json(indent=1).encode()))

    def add_rows(self, table: str, lines: Iterable[str]) -> Iterator[int]:
        """Gives the number of rows in each part, once it is written."""
        for number, part in enumerate(_parts(lines)):
            packed = gzip.compress("\n".join([*part, ""]).encode(), compresslevel=2)
            self.add(f"{TABLES}{table}/{number}.jsonl.gz", io.BytesIO(packed))
            yield len(part)

    def add(self, name: str, source: IO[bytes]) -> str:
        """Gives its hash. After an UnreadableError, the backup is as it was before."""
        start = self._stream.tell()
        try:
            sha256 = self._copy(name, source)
        except UnreadableError:
            self._stream.seek(start)
            self._stream.truncate()
            raise
        self._hashes.write(_hash_line(name, sha256))
        return sha256

    def finish(self) -> None:
        self._hashes.flush()
        self._copy(HASHES, self._hashes)
        self._stream.write(END_OF_TAR)

    def _copy(self, name: str, source: IO[bytes]) -> str:
        header = tarfile.TarInfo(name)
        header.size, header.mode, header.mtime = source.seek(0, os.SEEK_END), 0o600, time.time()
        if self._is_on_home_disk:
            check_room(header.size)
        self._stream.write(header.tobuf(tarfile.GNU_FORMAT, "utf-8"))
        digest = hashlib.sha256()
        for chunk in _chunks(source, header.size):
            digest.update(chunk)
            self._stream.write(chunk)
        self._stream.write(bytes(-header.size % tarfile.BLOCKSIZE))
        return digest.hexdigest()


def _parts(lines: Iterable[str]) -> Iterator[list[str]]:
    part, size_bytes = [], 0
    for line in lines:
        part.append(line)
        size_bytes += len(line)
        if size_bytes >= PART_BYTES:
            yield part
            part, size_bytes = [], 0
    if part:
        yield part


def _chunks(source: IO[bytes], size_bytes: int) -> Iterator[bytes]:
    source.seek(0)
    while size_bytes:
        try:
            chunk = source.read(min(size_bytes, CHUNK_BYTES))
        except OSError as error:
            raise UnreadableError from error
        if not chunk:
            raise UnreadableError
        size_bytes -= len(chunk)
        yield chunk


def _hash_line(name: str, sha256: str) -> bytes:
    return f"{sha256}  {name}\n".encode(errors="surrogateescape")


class Member(NamedTuple):
    name: str
    """Within the folder that was asked for."""
    sha256: str
    """As listed."""
    stream: BinaryIO
    share_before: float
    """How much of the backup lies ahead of it."""

    def is_sound(self) -> bool:
        is_sound = hash_of(self.stream) == self.sha256
        self.stream.seek(0)
        return is_sound


class Reader:
    """Opening checks that the file is a whole backup, of this release or an older one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path} is {'not a file' if path.exists() else 'not there'}.")
        self._size_bytes = path.stat().st_size
        with path.open("rb") as stream:
            if stream.read(len(MANIFEST) + 1) != f"{MANIFEST}\0".encode():
                advice = "If it is a compressed one, unpack it first."
                raise InputError(f"{path} is not a weldweb backup. {advice}")
        self._hashes = self._last_header()
        self.manifest = self._read_manifest()
        self.schema = Schema(self.manifest.migrations)
        if self.schema.is_newer or _numbers(self.manifest.weldweb) > _numbers(__version__):
            raise self._too_new()

    def damaged(self, how: str) -> InputError:
        return InputError(f"{self.path} is damaged: {how}. Try another copy of it.")

    def members(self, folder: str = "") -> Iterator[Member]:
        with self._tar() as tar:
            hashes = cast(BinaryIO, tar.extractfile(self._hashes))
            for header in self._headers(tar):
                line = hashes.readline(MAX_HASH_LINE_BYTES)
                if header.offset == self._hashes.offset and not line:
                    return
                sha256 = line[:64].decode(errors="replace")
                if line != _hash_line(header.name, sha256) or not _is_plain(header):
                    raise self.damaged("its members are not those that it lists")
                if header.name.startswith(folder):
                    name, share = header.name.removeprefix(folder), header.offset / self._size_bytes
                    yield Member(name, sha256, cast(BinaryIO, tar.extractfile(header)), share)

    def check(self, member: Member) -> None:
        if not member.is_sound():
            raise self.damaged(f"{member.name} does not match its hash")

    def lines_in(self, member: Member) -> list[bytes]:
        try:
            text = gzip.GzipFile(fileobj=member.stream).read(MAX_PART_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.damaged(f"{member.name} can't be unpacked") from error
        if len(text) > MAX_PART_BYTES:
            raise self.damaged(f"{member.name} unpacks to over {MAX_PART_BYTES >> 20} MiB")
        return text.splitlines()

    @contextmanager
    def _tar(self) -> Iterator[tarfile.TarFile]:
        with self.path.open("rb") as stream:
            with self._reading_headers():
                tar = tarfile.TarFile(fileobj=stream, encoding="utf-8")
            yield tar

    def _headers(self, tar: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
        with self._reading_headers():
            while header := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # Or they would pile up.
                yield header

    @contextmanager
    def _reading_headers(self) -> Iterator[None]:
        try:
            yield
        except (tarfile.TarError, ValueError, OverflowError, MemoryError) as error:
            raise self._not_whole() from error

    def _last_header(self) -> tarfile.TarInfo:
        with self._tar() as tar:
            for header in self._headers(tar):
                is_whole = tar.offset + len(END_OF_TAR) <= self._size_bytes
                if header.name == HASHES and is_whole and _is_plain(header):
                    return header
        raise self._not_whole()

    def _not_whole(self) -> InputError:
        return self.damaged("it is cut short or garbled")

    def _too_new(self) -> InputError:
        return InputError(
            f"{self.path} was made by a newer weldweb than this one ({__version__}). Upgrade first."
        )

    def _read_manifest(self) -> Manifest:
        with closing(self.members()) as members:  # type: ignore[type-var]
            member = next(members)
            self.check(member)
            text = member.stream.read(MAX_MANIFEST_BYTES)
        try:
            if json.loads(text)["format"] > FORMAT:
                raise self._too_new()
            return Manifest.model_validate_json(text)
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise self.damaged("its manifest can't be read") from error


def _is_plain(header: tarfile.TarInfo) -> bool:
    """A file, whose name stays inside its folder."""
    parts = set(re.split(r"[/\\]", header.name))
    is_file = header.type == tarfile.REGTYPE and not header.issparse()
    return is_file and not parts & {"", ".", ".."}


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)[:3]]
