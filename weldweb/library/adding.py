"""Adding the files that people bring."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from annotations.storage import process_locks
from annotations.storage.files import write_scratch
from pipeline.detect import Monitor
from pipeline.detect.onnx.adding import Stated, from_weights, is_pickled
from pipeline.detect.onnx.graph import MAX_FILE_BYTES
from pipeline.detect.onnx.uploads import from_upload
from pipeline.errors import InputError
from pipeline.films.memory import Memory
from weldweb.library.catalogue import Candidate, check_name, store
from weldweb.library.models import LibraryModel

TRIAL_LOCK = "model trial"
WAIT_SECONDS = 15


def add_onnx(file: BinaryIO, name: str, stated: Stated, author_id: int | None) -> LibraryModel:
    """For anyone's file. Pickled weights are refused unread."""
    check_name(name)
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    with _one_at_a_time(), tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        path = Path(folder, "model.onnx")
        write_scratch(file, path)
        record = from_upload(path, stated)
        candidate = Candidate(path.read_bytes(), record, Memory.from_json(record.trained_on))
        return store(candidate, name, author_id)


def add_file(path: Path, name: str, stated: Stated, monitor: Monitor) -> LibraryModel:
    """For an administrator's command, which may also bring pickled weights."""
    with path.open("rb") as file:
        if not is_pickled(file.read(4)):
            return add_onnx(file, name, stated, None)
    check_name(name)
    onnx = from_weights(path, monitor, stated)
    return store(Candidate.of(onnx, path.read_bytes()), name, None)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Several large files at once could fill the memory."""
    with ExitStack() as stack:
        try:
            stack.enter_context(process_locks.hold(TRIAL_LOCK, wait_seconds=WAIT_SECONDS))
        except TimeoutError:
            raise InputError("Another model is being tried. Add yours in a minute.") from None
        yield
