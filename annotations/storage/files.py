"""Where users' files are kept: unchanged, under their hash."""

import errno
import hashlib
import io
import os
import shutil
import tempfile
import time
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from pipeline.errors import InputError

RESERVED_BYTES = 100_000_000
"""Files leave this much of the disk free, so that the database can still take labels."""

# A file of many frames is opened once for each, and hashing it every time would take for ever.
# So a large file that was found sound is trusted for a short while, unless it is written to.
LARGE_BYTES = 2**24
TRUSTED_SECONDS = 60
_found_sound: dict[Hashable, float] = {}


class DamagedFileError(InputError):
    """A stored file is gone, or is not what was stored."""


def free_bytes() -> int:
    return shutil.disk_usage(settings.HOME).free


def check_room(size_bytes: int) -> None:
    if free_bytes() - size_bytes < RESERVED_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def whole_or_nothing(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file to write, which appears at `path` only when it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


class StoredFile(NamedTuple):
    name: str
    size_bytes: int
    modified: float
    """In seconds since 1970."""


def files_under(folder: Path) -> Iterator[StoredFile]:
    """Named by their paths within the folder."""
    for parent, _, names in os.walk(folder):
        for name in names:
            path = Path(parent, name)
            with suppress(FileNotFoundError):
                status = path.stat()
                yield StoredFile(
                    path.relative_to(folder).as_posix(), status.st_size, status.st_mtime
                )


def stamp_of(path: Path) -> Hashable:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class WholeFileStorage(FileSystemStorage):
    """Never leaves half a file under a name, where it would pass for the whole."""

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: "File[bytes]") -> str:
        check_room(content.size)
        content.seek(0)
        with whole_or_nothing(Path(self.path(name))) as stream:
            shutil.copyfileobj(content, stream)
        return name

    def files(self, folder: str) -> Iterator[StoredFile]:
        for file in files_under(Path(self.path(folder))):
            yield file._replace(name=f"{folder}/{file.name}")

    def stamp(self, name: str) -> Hashable | None:
        """Changes whenever the file is written to. None if the storage can't tell."""
        return stamp_of(Path(self.path(name)))

    def touch(self, name: str) -> bool:
        try:
            os.utime(self.path(name))
        except FileNotFoundError:
            return False
        return True


def _storage() -> WholeFileStorage:
    """Or the bucket, which has the same methods."""
    return cast(WholeFileStorage, default_storage)


def stored_files(folder: str) -> Iterator[StoredFile]:
    """All that is in a folder of the storage, such as `originals`, at any depth."""
    return _storage().files(folder)


def open_stored(name: str) -> BinaryIO:
    return cast(BinaryIO, default_storage.open(name).file)


def touch_stored(name: str) -> bool:
    """Whether the file is there. If so it counts as new, where the storage allows."""
    return _storage().touch(name)


def write_scratch(source: BinaryIO, path: Path) -> None:
    check_room(source.seek(0, os.SEEK_END))
    source.seek(0)
    with path.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def original_name(sha256: str) -> str:
    return f"originals/{sha256[:2]}/{sha256}"


def hash_of(stream: BinaryIO) -> str:
    stream.seek(0)
    return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()


def hash_of_stored(name: str) -> str | None:
    """None if there is no such file."""
    with suppress(FileNotFoundError), open_stored(name) as stream:
        return hash_of(stream)
    return None


def open_checked(name: str, sha256: str, subject: str) -> BinaryIO:
    """Opens the file only if it matches its hash. `subject` begins the refusal's sentence."""
    try:
        with ExitStack() as unless_sound:
            stream = unless_sound.enter_context(open_stored(name))
            if _is_sound(stream, name, sha256):
                unless_sound.pop_all()
                stream.seek(0)
                return stream
        fault = "is damaged"
    except FileNotFoundError:
        fault = "is missing"
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EIO):
            raise
        fault = f"can't be read ({error.strerror})"
    raise DamagedFileError(f"{subject} {fault}. Run `weldweb doctor`, which says how to mend it.")


def _is_sound(stream: BinaryIO, name: str, sha256: str) -> bool:
    stamp = stream.seek(0, os.SEEK_END) >= LARGE_BYTES and _storage().stamp(name)
    now = time.monotonic()
    for key, trusted_until in list(_found_sound.items()):
        if trusted_until < now:
            _found_sound.pop(key, None)
    if (stamp, sha256) in _found_sound:
        return True
    is_sound = hash_of(stream) == sha256
    if is_sound and stamp:
        _found_sound[stamp, sha256] = now + TRUSTED_SECONDS
    return is_sound


def keep_original(stream: BinaryIO, sha256: str) -> bool:
    """Stores it unless a sound copy is there, and says whether it did."""
    with suppress(OSError):
        if hash_of_stored(original_name(sha256)) == sha256:
            return False
    default_storage.save(original_name(sha256), File(stream))
    return True
