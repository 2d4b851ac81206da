import uuid
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path, PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotations.importing import Outcome, PolarityChoice, import_dataset
from annotations.models import Project
from annotations.storage import open_stored
from pipeline.errors import InputError
from pipeline.films import MAX_FILE_BYTES
from pipeline.formats import SourceFile, local_files, read_dataset
from pipeline.formats.sources import clean_path
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES
from weldweb.jobs.queueing import enqueue
from weldweb.transfers.models import Import, Upload

KEEP_UNUSED_UPLOADS = timedelta(days=2)


def create_import(project: Project, polarity: str, author_id: int | None) -> Import:
    stale = Upload.objects.filter(batch__created_at__lt=timezone.now() - KEEP_UNUSED_UPLOADS)
    _discard(stale.exclude(batch__job__state__in=ACTIVE_STATES))
    return project.imports.create(polarity=polarity, author_id=author_id)


def add_upload(batch: Import, written_path: str, content: "File[bytes]") -> None:
    """Sending a path again replaces it, so that a broken upload can be repeated."""
    path = clean_path(written_path)
    if batch.job_id:
        raise InputError("This import has started. Begin a new one for more files.")
    if not path.name:
        raise InputError("The file needs a name.")
    if content.size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 2**30:g} GB.")
    stored_as = f"uploads/{uuid.uuid5(uuid.NAMESPACE_URL, f'{batch.pk}/{path}')}"
    default_storage.save(stored_as, content)
    batch.uploads.update_or_create(
        path=str(path), defaults={"stored_as": stored_as, "size_bytes": content.size}
    )


@transaction.atomic
def start_import(batch: Import, paths: Sequence[Path] = (), weld_list: Path | None = None) -> None:
    """Imports the uploads, or paths on this computer when a command runs the job itself."""
    batch.refresh_from_db(from_queryset=Import.objects.select_for_update())
    if batch.job_id:
        return
    if not paths and not batch.uploads.exists():
        raise InputError("Upload some files first.")
    batch.job = enqueue(
        run_import,
        batch.project,
        paths=[str(path) for path in paths],
        weld_list=weld_list and str(weld_list),
    )
    batch.save(update_fields=["job"])


@job_kind("import")
def run_import(context: JobContext) -> None:
    batch = Import.objects.get(job=context.job)
    paths, weld_list = context.job.arguments["paths"], context.job.arguments["weld_list"]
    context.progress(0, "Looking through the files")
    files = local_files([Path(path) for path in paths]) if paths else _uploaded_files(batch)
    dataset = read_dataset(files, SourceFile.on_disk(Path(weld_list)) if weld_list else None)
    batch.items.all().delete()
    for result in import_dataset(
        batch.project,
        dataset,
        polarity=PolarityChoice(batch.polarity),
        author_id=batch.author_id,
        progress=context.steady_progress,
    ):
        path, message, line = result.note
        batch.items.create(
            outcome=result.outcome, path=str(path), line=line, message=message, film=result.film
        )
    _discard(batch.uploads.all())


def outcome_counts(batch: Import) -> dict[str, int]:
    counts = batch.items.order_by().values_list("outcome").annotate(Count("id"))
    return dict.fromkeys(Outcome.values, 0) | dict(counts)


def _uploaded_files(batch: Import) -> list[SourceFile]:
    return [
        SourceFile(
            PurePosixPath(upload.path), upload.size_bytes, partial(open_stored, upload.stored_as)
        )
        for upload in batch.uploads.all()
    ]


def _discard(uploads: QuerySet[Upload]) -> None:
    names = list(uploads.values_list("stored_as", flat=True))
    uploads.delete()
    for name in names:
        default_storage.delete(name)
