"""Results go to standard output and everything else to standard error."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pipeline.errors import InputError
from pipeline.formats import Note
from weldweb.terminal import messages


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(header):
        table.add_column(Text(heading), justify="right" if index else "left")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=10_000).print(table)


def _cell(value: object) -> str:
    if value is None:
        return "n/a"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def print_skipped(notes: Iterable[Note]) -> None:
    """One line for all the files of a folder that share a reason."""
    alike = defaultdict(list)
    for note in notes:
        alike[note.path.parent, note.message].append(note)
    for (folder, message), (first, *others) in alike.items():
        subject = f"{len(others) + 1} files in {folder}" if others else first.place
        messages.print(f"skipped: {subject}: {message}")


def check_output_file(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Fails before the work is done rather than after."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is also the input, and would be overwritten.")
    path.parent.mkdir(parents=True, exist_ok=True)
