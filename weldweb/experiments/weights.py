"""A run's weights and checkpoint in the storage, which may be on another computer."""

import hashlib
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotations.storage.files import (
    DamagedFileError,
    open_checked,
    open_stored,
    stored_files,
    write_scratch,
)
from weldweb.experiments.models import Run

KEEP_CHECKPOINT_DAYS = 30


def _onnx_name(run: Run) -> str:
    return str(PurePosixPath(run.weights).with_suffix(".onnx"))


def store_weights(run: Run, weights: Path, attempt: int) -> None:
    """Sets the run's fields, unsaved. Each attempt has its own name, so none spoils another's."""
    run.weights = f"weights/run-{run.pk}-{attempt}{weights.suffix}"
    run.weights_sha256 = _store(run.weights, weights)
    if (onnx := weights.with_suffix(".onnx")).exists():
        run.onnx_sha256 = _store(_onnx_name(run), onnx)


def _store(name: str, path: Path) -> str:
    """Gives the file's hash."""
    contents = path.read_bytes()
    default_storage.save(name, ContentFile(contents))
    return hashlib.sha256(contents).hexdigest()


def open_weights(run: Run) -> BinaryIO:
    """They are refused unless they are still what training wrote."""
    return open_checked(run.weights, run.weights_sha256, f"The weights file of run {run.pk}")


@contextmanager
def local_weights(run: Run) -> Iterator[Path]:
    """A checked copy, with the ONNX file beside it if that matches its own hash.

    If it doesn't, the detector makes it again from the weights, and it is kept for next time.
    """
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        weights = Path(folder, PurePosixPath(run.weights).name)
        name, onnx = _onnx_name(run), weights.with_suffix(".onnx")
        with open_weights(run) as stream:
            write_scratch(stream, weights)
        with suppress(DamagedFileError), open_checked(name, run.onnx_sha256, name) as stream:
            write_scratch(stream, onnx)
        was_sound = onnx.exists()
        yield weights
        if not was_sound and onnx.exists():
            run.onnx_sha256 = _store(name, onnx)
            run.save(update_fields=["onnx_sha256"])


def checkpoint_name(run: Run) -> str:
    return f"checkpoints/run-{run.pk}"


def store_checkpoint(run: Run, contents: bytes) -> None:
    default_storage.save(checkpoint_name(run), ContentFile(contents))


def checkpoint_of(run: Run) -> bytes | None:
    with suppress(FileNotFoundError), open_stored(checkpoint_name(run)) as stream:
        return stream.read()
    return None


def discard_checkpoints(finished: Run) -> None:
    """The run's own, and those of stopped runs that nobody has resumed."""
    for file in list(stored_files("checkpoints")):
        is_stale = time.time() - file.modified > KEEP_CHECKPOINT_DAYS * 86400
        if is_stale or file.name == checkpoint_name(finished):
            default_storage.delete(file.name)
