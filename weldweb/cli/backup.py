import signal
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.db import DatabaseError

from pipeline.errors import InputError
from pipeline.text import storable
from weldweb.audit.log import COMMAND
from weldweb.audit.models import Topic
from weldweb.cli.output import print_json
from weldweb.maintenance.archive import Manifest
from weldweb.maintenance.backup import write_backup
from weldweb.terminal import ProgressLine, messages

COUNTED = {
    "accounts": "accounts_user",
    "projects": "annotations_project",
    "films": "annotations_film",
    "labels": "annotations_currentbox",
    "runs": "experiments_run",
}


def run(path: Path, as_json: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ProgressLine() as line:
        backup = write_backup(path, line.progress)
    # The backup stands even if the database is full, or is new and has no tables.
    with suppress(DatabaseError):
        COMMAND.record(Topic.INSTALLATION, "Made a backup", storable(str(path)))
    report("Backed up", path, backup.manifest, backup.file_count, backup.faults, as_json)


def report(
    done: str,
    path: Path,
    manifest: Manifest,
    file_count: int,
    faults: Mapping[str, str],
    as_json: bool,
) -> None:
    rows = {name: table.rows for name, table in manifest.tables.items()}
    counts = {word: rows.get(table, 0) for word, table in COUNTED.items()} | {"files": file_count}
    size_bytes = path.stat().st_size
    if as_json:
        about = {"file": str(path), "bytes": size_bytes, "made_at": manifest.made_at.isoformat()}
        print_json(about | {"weldweb": manifest.weldweb, "counts": counts, "faults": faults})
    else:
        print(f"{done}: {path}, {size_bytes / 1e6:,.1f} MB, of {manifest.made_at:%F %R} UTC.")
        print(" ".join(f"{word.capitalize()}: {count:,}." for word, count in counts.items()))
    if not counts["accounts"] and not counts["projects"]:
        messages.print("The backup holds no account or project. Was WELDWEB_HOME the right one?")
    for name, fault in faults.items():
        messages.print(f"{fault}: {name}")
    if faults:
        raise InputError(
            f"{done} with every label, but stored files are missing or damaged: {len(faults):,}. "
            "`weldweb doctor` names their films, and says what to do."
        )
