"""Which stored files matter, and what each should hold."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from botocore.exceptions import ClientError
from django.core.files.storage import default_storage

from annotations.storage import original_name, stored_files
from weldweb.keeping.schema import Schema

MADE_AGAIN = {"checkpoints", "exports", "recipe-cache"}
"""The folders that backups leave out. Any other is backed up."""
FULLY_RECORDED = {"originals", "uploads", "verdicts"}
"""The folders in which a file counts only if a row points to it."""

READ_ERRORS = (OSError, ClientError)
"""Of one file, rather than of a storage that is out of reach."""

Fault = Literal["missing", "damaged", "unreadable"]


class Recorded(NamedTuple):
    name: str
    sha256: str = ""
    """Blank if none was recorded."""

    @property
    def folder(self) -> str:
        return self.name.partition("/")[0]

    def fault_if(self, found_sha256: str | None) -> Fault | None:
        if found_sha256 is None:
            return "missing"
        return "damaged" if self.sha256 not in ("", found_sha256) else None


def pending_uploads(schema: Schema) -> Iterator[Recorded]:
    if (uploads := schema.rows("transfers.Upload")) is not None:
        yield from map(Recorded, uploads.values_list("stored_as", flat=True).iterator())


def lasting_files(schema: Schema) -> Iterator[Recorded]:
    """The originals, weights and signed reports that rows point to."""
    yield from _weights(schema)
    for sha256 in _distinct(schema, "inspection.Verdict", "pdf_sha256"):
        yield Recorded(f"verdicts/{sha256}.pdf", sha256)
    for sha256 in _distinct(schema, "annotations.Film", "file_sha256"):
        yield Recorded(original_name(sha256), sha256)


def _distinct(schema: Schema, label: str, column: str) -> Iterator[str]:
    if (rows := schema.rows(label)) is not None:
        yield from rows.values_list(column, flat=True).order_by(column).distinct().iterator()


def _weights(schema: Schema) -> Iterator[Recorded]:
    runs, promotions = schema.rows("experiments.Run"), schema.rows("assistance.Promotion")
    if runs is None:
        return
    promoted = {} if promotions is None else dict(promotions.values_list("run", "weights_sha256"))
    # Runs of 0.1.0 have no hash of their own.
    hashes = ["weights_sha256"] * hasattr(runs.model, "weights_sha256")
    for id, name, *own in runs.exclude(weights="").values_list("pk", "weights", *hashes):
        yield Recorded(name, "".join(own) or promoted.get(id, ""))


def other_files() -> Iterator[Recorded]:
    """What lies in the folders that may hold more than rows point to, as weights' ONNX files."""
    for folder in sorted(set(default_storage.listdir("")[0]) - MADE_AGAIN - FULLY_RECORDED):
        for file in stored_files(folder):
            if "/.partial-" not in file.name:
                yield Recorded(file.name)
