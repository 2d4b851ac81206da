"""A run's weights and checkpoint in the storage, which may be on another computer."""

import hashlib
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotations.storage import open_stored, stored_files, write_scratch
from weldweb.experiments.models import Run

KEEP_CHECKPOINT_DAYS = 30


def _onnx_name(run: Run) -> str:
    return str(PurePosixPath(run.weights).with_suffix(".onnx"))


def store_weights(run: Run, weights: Path, attempt: int) -> None:
    """Sets the run's fields, unsaved. Each attempt has its own name, so none spoils another's."""
    contents = weights.read_bytes()
    run.weights = f"weights/run-{run.pk}-{attempt}{weights.suffix}"
    run.weights_sha256 = hashlib.sha256(contents).hexdigest()
    default_storage.save(run.weights, ContentFile(contents))
    _store_onnx(run, weights)


def _store_onnx(run: Run, weights: Path) -> None:
    if (onnx := weights.with_suffix(".onnx")).exists():
        default_storage.save(_onnx_name(run), ContentFile(onnx.read_bytes()))


@contextmanager
def local_weights(run: Run) -> Iterator[Path]:
    """A copy, with the ONNX file beside it. If that has to be made, it is kept for next time."""
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        weights = Path(folder, PurePosixPath(run.weights).name)
        for name in (run.weights, _onnx_name(run)):
            with suppress(FileNotFoundError), open_stored(name) as stream:
                write_scratch(stream, weights.with_name(PurePosixPath(name).name))
        had_onnx = weights.with_suffix(".onnx").exists()
        yield weights
        if not had_onnx:
            _store_onnx(run, weights)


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
