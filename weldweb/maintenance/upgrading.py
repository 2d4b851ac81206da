"""Making the database, and backing it up before any upgrade."""

import logging
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from pipeline.errors import InputError
from weldweb.maintenance.backup import write_backup
from weldweb.maintenance.schema import Schema, migrate

KEPT_BACKUPS = 5

logger = logging.getLogger(__name__)


def upgrade(schema: Schema) -> None:
    if not schema.is_in_use():
        migrate()
        return
    path = _back_up(schema)
    logger.warning("Upgrading the database. A copy of it as it was is in %s", path)
    try:
        migrate()
    except DatabaseError as error:
        raise InputError(
            f"The upgrade failed: {error}. {path} has the database as it was."
        ) from error


def _back_up(schema: Schema) -> Path:
    folder = Path(settings.HOME, "backups")
    ending = f"schema-{len(schema.migrations)}.tar"
    path = folder / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S-%f}-{ending}"
    try:
        write_backup(path, lambda *_: None, with_files=False)
    except InputError as error:
        reason = "The database was not upgraded, as it could not be backed up first"
        raise InputError(f"{reason}: {error}") from error
    earlier = sorted(set(folder.glob("before-upgrade-*.tar")) - {path}, reverse=True)
    # One of each schema, or an upgrade that fails again and again would push out all the others.
    kept = [each for each in earlier if not each.name.endswith(ending)][: KEPT_BACKUPS - 1]
    for each in set(earlier) - set(kept):
        each.unlink()
    return path
