"""Files that wait for their import to run."""

import uuid
from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from annotations.storage.files import open_stored
from pipeline.errors import InputError
from pipeline.films import MAX_FILE_BYTES
from pipeline.folders import clean_path
from pipeline.formats import SourceFile
from weldweb.jobs.models import ACTIVE_STATES
from weldweb.transfers.models import UNCONFIRMED, Import, Upload

KEEP_UNUSED = timedelta(days=2)
MAX_PATH_BYTES = 1000
DISCARDED = "This import has just been discarded."


def add_upload(batch: Import, written_path: str, content: "File[bytes]") -> None:
    """Sending a path again replaces it, so that a broken upload can be repeated."""
    path = clean_path(written_path)
    if batch.job_id:
        raise InputError("This import has started. Begin a new one for more files.")
    if not path.name:
        raise InputError("The file needs a name.")
    if len(str(path).encode()) > MAX_PATH_BYTES:
        raise InputError(f"The file's path is longer than {MAX_PATH_BYTES:,} bytes.")
    if content.size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 2**30:g} GiB.")
    stored_as = f"uploads/{uuid.uuid5(uuid.NAMESPACE_URL, f'{batch.pk}/{path}')}"
    default_storage.save(stored_as, content)
    try:
        batch.uploads.update_or_create(
            path=str(path), defaults={"stored_as": stored_as, "size_bytes": content.size}
        )
    except IntegrityError:
        default_storage.delete(stored_as)
        raise InputError(DISCARDED) from None


def uploaded_files(batch: Import) -> list[SourceFile]:
    return [
        SourceFile(PurePosixPath(path), size_bytes, partial(_open_upload, stored_as))
        for path, size_bytes, stored_as in batch.uploads.values_list(
            "path", "size_bytes", "stored_as"
        )
    ]


def _open_upload(stored_as: str) -> BinaryIO:
    try:
        return open_stored(stored_as)
    except FileNotFoundError:
        raise InputError("The server's copy of it is missing. Import it again.") from None


def discard_stale_uploads() -> None:
    """And with them the previews, which can no longer be confirmed."""
    stale = Import.objects.filter(created_at__lt=timezone.now() - KEEP_UNUSED)
    idle = stale.exclude(job__state__in=ACTIVE_STATES)
    discard(Upload.objects.filter(batch__in=idle))
    idle.filter(stage__in=UNCONFIRMED).delete()


def discard(uploads: QuerySet[Upload]) -> None:
    names = list(uploads.values_list("stored_as", flat=True))
    uploads.delete()
    for name in names:
        default_storage.delete(name)
