"""Listing, finding, storing and removing the library's models."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone

from annotations.models import Project
from annotations.storage import process_locks
from annotations.storage.transaction_locks import lock_name
from pipeline.detect.onnx.graph import metadata_of, read_graph
from pipeline.detect.onnx.model import STARTER_MODEL
from pipeline.detect.onnx.record import Record, read_record
from pipeline.detect.settings import RANDOM
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.errors import InputError
from pipeline.films.memory import Memory
from pipeline.text import fold, is_one_line
from weldweb.library.models import MAX_NAME_LENGTH, STARTER, LibraryModel, SeenPolarity, Source
from weldweb.library.stored_names import HASH_FIELDS

LOCK = "library"
WAIT_SECONDS = 3


@dataclass(frozen=True)
class Candidate:
    """A model that is known to work, and can be stored."""

    onnx: bytes
    record: Record
    memory: Memory
    weights: bytes | None = None

    @classmethod
    def of(cls, onnx: bytes, weights: bytes | None = None) -> "Candidate":
        record = read_record(metadata_of(read_graph(onnx)))
        return cls(onnx, record, Memory.from_json(record.trained_on), weights)

    @property
    def files(self) -> dict[str, bytes]:
        """By suffix."""
        files = {".onnx": self.onnx, ".json": json.dumps(self.memory.as_json()).encode()}
        return files | ({".pt": self.weights} if self.weights else {})

    @property
    def polarity(self) -> SeenPolarity:
        if self.record.keeps_polarity:
            return SeenPolarity.AS_IN_FILE
        export = self.record.ultralytics
        return SeenPolarity.INVERTED if export and export.inverts else SeenPolarity.FILM

    @property
    def details(self) -> dict[str, Any]:
        record, trained_on = self.record, sum(each.trained_on for each in self.memory.pictures)
        return {
            "size_bytes": len(self.onnx),
            "class_names": record.settings.class_names,
            "class_polarities": record.class_polarities,
            "recipe": record.recipe,
            "scale": record.settings.scale,
            "tile_px": record.settings.tile_px,
            "mm_per_px": record.mm_per_px,
            "bead_crop": record.bead_crop,
            "polarity": self.polarity,
            "pictures_known": self.memory.is_complete,
            "trained_on": trained_on,
            "chosen_on": len(self.memory.pictures) - trained_on,
        }


def listed_models() -> QuerySet[LibraryModel]:
    """Those that can be chosen. The starter is always among them."""
    listed = LibraryModel.objects.exclude(listed_as=None)
    if not listed.filter(sha256=_hash_of_shipped(STARTER_MODEL)).exists():
        store_starter()
    return listed


def find_model(name: str) -> LibraryModel:
    if is_one_line(name) and (model := listed_models().filter(listed_as=fold(name)).first()):
        return model
    raise InputError(f"The library has no model called {name!r}.")


def check_name(name: str) -> None:
    if not (0 < len(name) <= MAX_NAME_LENGTH and is_one_line(name) and name == name.strip()):
        raise InputError(
            f"A model's name is one line of 1 to {MAX_NAME_LENGTH} characters, "
            "with no space at either end."
        )
    if fold(name) == RANDOM:
        raise InputError(f"The name {RANDOM!r} stands for random weights. Choose another.")
    if listed_models().filter(listed_as=fold(name)).exists():
        raise InputError(f"The library has a model called {name!r} already. Choose another name.")


@cache
def _hash_of_shipped(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@contextmanager
def storing() -> Iterator[None]:
    """A transaction in which nobody else adds a model or deletes a file."""
    with process_locks.hold(process_locks.FILES, shared=True), transaction.atomic():
        lock_name(LOCK)
        yield


def store_starter() -> None:
    """It is stored like any other, so that what uses it outlasts the release that shipped it."""
    shipped = Candidate.of(STARTER_MODEL.read_bytes())
    # It has seen only simulated films, of seeds that no project's have.
    memory = Memory(is_complete=True)
    candidate = Candidate(shipped.onnx, shipped.record, memory, STARTER_WEIGHTS.read_bytes())
    with storing():
        LibraryModel.objects.filter(listed_as=STARTER).update(listed_as=None)
        _write(candidate, STARTER, source=Source.STARTER, author_id=None, project=None)


def store(
    candidate: Candidate, name: str, author_id: int | None, project: Project | None = None
) -> LibraryModel:
    """`project` is the one whose run it is."""
    sha256 = hashlib.sha256(candidate.onnx).hexdigest()
    with storing():
        check_name(name)
        if same := listed_models().filter(sha256=sha256).first():
            raise InputError(f"The library has this model already, as {same.name!r}.")
        source = Source.RUN if project else Source.FILE
        return _write(candidate, name, source=source, author_id=author_id, project=project)


def _write(candidate: Candidate, name: str, **origin: Any) -> LibraryModel:
    """A file that was removed and comes back is the same model, with the rows that it had."""
    files = candidate.files
    hashes = {HASH_FIELDS[suffix]: hashlib.sha256(own).hexdigest() for suffix, own in files.items()}
    listing = {"name": name, "listed_as": fold(name), "added_at": timezone.now()}
    fields = listing | origin | hashes | candidate.details
    for suffix, contents in files.items():
        default_storage.save(LibraryModel(**hashes).file(suffix)[0], ContentFile(contents))
    return LibraryModel.objects.update_or_create(sha256=hashes["sha256"], defaults=fields)[0]


def remove_model(model: LibraryModel) -> None:
    """Nobody can choose it any more. Rows, proposals and studies that use it go on working."""
    if model.source == Source.STARTER:
        raise InputError("The starter ships with weldweb, and can't be removed.")
    LibraryModel.objects.filter(pk=model.pk).update(listed_as=None)
    # If a backup is reading the files, they go with the next removal.
    with suppress(TimeoutError), process_locks.hold(process_locks.FILES, wait_seconds=WAIT_SECONDS):
        delete_unused_models()


def delete_unused_models() -> None:
    """Deletes removed models that nothing points to. The caller holds the lock on files alone."""
    for model in LibraryModel.objects.filter(listed_as=None):
        with suppress(ProtectedError):
            model.delete()
            for suffix in HASH_FIELDS:
                default_storage.delete(model.file(suffix)[0])
