"""Keeps in a run's weights.pt what its ONNX file says of how to search with it.

PyTorch's file is a zip archive, and its reader passes over parts that it doesn't know.
"""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pipeline.detect.onnx.model import record_text
from pipeline.detect.onnx.record import MAX_RECORD_CHARACTERS, Procedure
from pipeline.detect.yolo.search import Search

# PyTorch refuses a part outside the folder that holds its own.
PART = "archive/weldweb.json"


def add_record(weights: Path, settings: Mapping[str, Any], procedure: Procedure) -> None:
    """It holds no time or date, so the same training still gives the same file."""
    text = record_text(asdict(Search.from_settings(settings)), procedure)
    with zipfile.ZipFile(weights, "a") as archive:
        archive.writestr(zipfile.ZipInfo(PART), text)


def record_in(weights: Path) -> str | None:
    """Unchecked. None if the file has none."""
    with (
        suppress(zipfile.BadZipFile, KeyError),
        zipfile.ZipFile(weights) as archive,
        archive.open(PART) as part,
    ):
        return part.read(MAX_RECORD_CHARACTERS + 1).decode(errors="replace")
    return None
