"""Keeps what can be made again within its size, and tells when it has to be made again."""

import random
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from mmap import mmap

from annotations.storage.files import RESERVED_BYTES, StoredFile, free_bytes

# Measuring a cache is slow, so it is done about once in each hundredth of it that is written.
# The tenth that is left free then covers what any number of processes write in between.
MEASURED_EVERY_SHARE = 0.01
KEPT_SHARE = 0.9
IN_USE_SECONDS = 30
SEAL_BYTES = 4


def seal(key: str, *parts: bytes | memoryview) -> bytes:
    """The checksum that ends each cached file. With the key in it, no file passes for another."""
    checksum = zlib.crc32(key.encode())
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum.to_bytes(SEAL_BYTES)


def is_sealed(key: str, contents: bytes | mmap) -> bool:
    with memoryview(contents) as view:
        return view[-SEAL_BYTES:] == seal(key, view[:-SEAL_BYTES])


def unsealed(key: str, contents: bytes) -> bytes | None:
    """What was cached, or None if the file is damaged."""
    return contents[:-SEAL_BYTES] if is_sealed(key, contents) else None


@dataclass(frozen=True)
class Cache:
    """It also keeps out of the room that labels need."""

    limit_bytes: float
    entries: Callable[[], Iterable[StoredFile]]
    discard: Callable[[str], None]
    is_on_disk: bool = True

    def make_room(self, size_bytes: int) -> None:
        """Call it before each write. Drops the entries that were used longest ago."""
        lacking_bytes = 2 * RESERVED_BYTES + size_bytes - free_bytes() if self.is_on_disk else 0
        is_due = size_bytes >= random.random() * MEASURED_EVERY_SHARE * self.limit_bytes
        if lacking_bytes <= 0 and not is_due:
            return
        entries = sorted(self.entries(), key=lambda entry: entry.modified)
        used_bytes = sum(entry.size_bytes for entry in entries)
        excess_bytes = max(used_bytes + size_bytes - KEPT_SHARE * self.limit_bytes, lacking_bytes)
        for entry in entries:
            if excess_bytes <= 0 or time.time() - entry.modified < IN_USE_SECONDS:
                return
            self.discard(entry.name)
            excess_bytes -= entry.size_bytes
