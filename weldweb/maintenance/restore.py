"""Filling an empty installation from a backup."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction

from annotations.storage import process_locks
from annotations.storage.files import hash_of_stored
from pipeline.errors import InputError
from weldweb.jobs.models import ACTIVE_STATES, Job, JobState
from weldweb.jobs.queueing import end, requeue
from weldweb.maintenance.archive import FILES, TABLES, Manifest, Member, Reader
from weldweb.maintenance.backup import LEFT_OUT_TABLES, Progress
from weldweb.maintenance.files import lasting_files
from weldweb.maintenance.schema import Schema, migrate
from weldweb.maintenance.tables import Loader, column_names, set_last_id
from weldweb.transfers import uploads
from weldweb.transfers.models import Export, Import, Stage


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    file_count: int
    altered_rows: int
    faults: dict[str, str]
    """By the stored file's name."""


def restore(path: Path, progress: Progress, *, upgrade: bool = True) -> Restored:
    """The rows arrive last and all at once, so until then the installation counts as empty."""
    with process_locks.hold(process_locks.SCHEMA):
        present = Schema.of_database()
        _refuse_if_in_use(present)
        reader = Reader(path)
        _check(reader, progress)
        file_count, faults = 0, {}
        for member in reader.members(FILES):
            file_count += 1
            progress(member.share_before, f"Storing file {file_count:,}")
            if not _store(member):
                faults[member.name] = "damaged"
        if present.migrations != reader.schema.migrations:
            _refuse_if_in_use(present)
            present.drop()
            reader.schema.create()
        altered_rows = _load_tables(reader, progress)
        faults |= dict(_further_faults(reader.schema))
        if upgrade:
            progress(1, "Bringing the database up to date")
            migrate()
            _settle_interrupted_work()
    return Restored(reader.manifest, file_count, altered_rows, faults)


def _refuse_if_in_use(schema: Schema) -> None:
    if schema.is_in_use():
        raise InputError(
            "This installation has accounts or projects, and restoring overwrites nothing. "
            "Restore into a new WELDWEB_HOME, or a new database."
        )


def _check(reader: Reader, progress: Progress) -> None:
    for member in reader.members():
        progress(member.share_before, "Checking the backup")
        reader.check(member)
    expected = {name: column_names(model) for name, model in reader.schema.models.items()}
    found = {name: table.columns for name, table in reader.manifest.tables.items()}
    if found != {name: expected[name] for name in expected.keys() - LEFT_OUT_TABLES}:
        raise reader.damaged("its tables are not those of its release")


def _store(member: Member) -> bool:
    """False if it is known to be damaged, by the hash in its name.

    A file may be there already: from an earlier try, or as only the database was lost.
    """
    stored, named = hash_of_stored(member.name), re.findall("[0-9a-f]{64}", member.name)
    if stored in (member.sha256, *named):
        return stored in named or not named
    # An ONNX file follows from the weights, and may have been made again since the backup.
    if stored and not named and not member.name.endswith(".onnx"):
        raise InputError(
            f"The storage holds another {member.name}, and restoring overwrites nothing. "
            "Restore into a new WELDWEB_HOME, or a new bucket."
        )
    default_storage.save(member.name, File(member.stream))
    return member.sha256 in named or not named


@transaction.atomic
def _load_tables(reader: Reader, progress: Progress) -> int:
    models, loader, loaded = reader.schema.models, Loader(), Counter[str]()
    expected = Counter({name: table.rows for name, table in reader.manifest.tables.items()})
    _refuse_if_in_use(reader.schema)
    # Migrating and merely starting both leave some rows.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
    try:
        for member in reader.members(TABLES):
            table, lines = member.name.partition("/")[0], reader.lines_in(member)
            loaded[table] += len(lines)
            if loaded[table] > expected[table]:
                break
            progress(loaded.total() / expected.total(), f"Loading row {loaded.total():,}")
            loader.load(models[table], lines)
        if loaded != expected:
            raise reader.damaged("its rows are not as many as it says")
        connection.check_constraints(list(models))
    except (DataError, IntegrityError) as error:
        raise InputError(f"The database refused a row of {reader.path}: {error}") from error
    except (ValueError, LookupError, TypeError, RecursionError, ValidationError) as error:
        raise reader.damaged("a row can't be read") from error
    for name, listed in reader.manifest.tables.items():
        if listed.last_id:
            set_last_id(models[name], listed.last_id)
    return loader.altered_rows


def _further_faults(schema: Schema) -> Iterator[tuple[str, str]]:
    """Those that only the rows reveal."""
    for file in lasting_files(schema):
        if not default_storage.exists(file.name):
            yield file.name, "missing"
        elif file.sha256 not in file.name and file.fault_if(hash_of_stored(file.name)):
            yield file.name, "damaged"


def _settle_interrupted_work() -> None:
    """No worker or command of the old installation is here, nor any message or export."""
    active = Job.objects.filter(state__in=ACTIVE_STATES)
    end(active.exclude(command=None), JobState.FAILED, "Its command ran before the restore.")
    for batch in Import.objects.exclude(uploads=None).exclude(stage=Stage.DONE):
        names = batch.uploads.values_list("stored_as", flat=True)
        # Or it would import some of the files, and say nothing of the rest.
        if not all(map(default_storage.exists, names)):
            error = "Some of its uploads are not in the backup. Import the files again."
            end(active.filter(pk=batch.job_id or 0), JobState.FAILED, error)
            uploads.discard(batch.uploads.all())
    requeue(active.filter(state=JobState.RUNNING), "It starts again after the restore")
    active.update(sent_at=None)
    Export.objects.update(stored_as="")
