"""A library model's files in the storage, which may be on another computer."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from annotations.storage.files import open_checked, write_scratch
from pipeline.detect import Model
from pipeline.errors import InputError
from pipeline.films.memory import Memory
from weldweb.library.models import LibraryModel


def _open(model: LibraryModel, suffix: str) -> BinaryIO:
    return open_checked(*model.file(suffix), f"A file of the model {model.title}")


def open_model(model: LibraryModel) -> Model:
    """For jobs and commands. The web server never runs an uploaded network itself."""
    with _open(model, ".onnx") as stream:
        return Model(stream.read())


def check_model(model: LibraryModel) -> None:
    """Raises `InputError` if its ONNX file is missing or no longer matches its hash."""
    _open(model, ".onnx").close()


def require_weights(model: LibraryModel) -> None:
    if not model.weights_sha256:
        raise InputError(
            f"Training can't start from {model.title}, which came as ONNX. An administrator can "
            "add its PyTorch weights with `weldweb model add`."
        )


@contextmanager
def local_weights(model: LibraryModel) -> Iterator[Path]:
    """A checked copy of the PyTorch weights."""
    require_weights(model)
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        path = Path(folder, "weights.pt")
        with _open(model, ".pt") as stream:
            write_scratch(stream, path)
        yield path


def memory_of(model: LibraryModel) -> Memory:
    """The pictures that it trained on or was chosen on, as far as they are known."""
    with _open(model, ".json") as stream:
        return Memory.from_json(json.load(stream))
