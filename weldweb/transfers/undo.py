"""Gives films back the labels and details that they had before an import."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.splits.groups import regroup
from annotations.transfer.importing import Outcome
from annotations.transfer.importing.details import undo_details
from annotations.transfer.importing.labels import undo_imported_labels
from pipeline.errors import InputError
from weldweb.inspection.importing import PLACE, take_back, undo_place
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.queueing import enqueue
from weldweb.transfers.imports import lock_unless_busy
from weldweb.transfers.models import Import, ImportItem, Stage


def _standing(batch: Import) -> QuerySet[ImportItem]:
    """The latest first, as one import may have changed a film twice."""
    return batch.items.filter(Q(revision__isnull=False) | Q(changes__isnull=False)).order_by("-pk")


@transaction.atomic
def start_undo(batch: Import, author_id: int | None) -> None:
    if not lock_unless_busy(batch):
        raise InputError("Wait for the import to end, or stop it.")
    if not (batch.register_changes or _standing(batch).exists()):
        raise InputError("This import has no labels or details to undo.")
    batch.job = enqueue(run_undo, batch.project, author_id=author_id)
    batch.save(update_fields=["job"])


@job_kind("undo")
def run_undo(context: JobContext) -> None:
    batch = Import.objects.get(job=context.job)
    items = list(_standing(batch).select_related("film"))
    try:
        for done, item in enumerate(items):
            context.steady_progress(done / len(items), f"Restoring film {done + 1} of {len(items)}")
            with context.writing_results():
                obstacle = _undo(item, context.job.arguments["author_id"])
                item.outcome = Outcome.PROBLEM if obstacle else Outcome.UNDONE
                item.message = f"Not undone: {obstacle}" if obstacle else item.message
                item.revision = item.changes = None
                item.save()
    finally:
        regroup(batch.project)
    with context.writing_results():
        if batch.register_changes:
            take_back(batch.project, batch.register_changes)
        Import.objects.filter(pk=batch.pk).update(stage=Stage.UNDONE, register_changes={})


def _undo(item: ImportItem, author_id: int | None) -> str:
    """What stood in the way, if anything did. A film that was deleted has nothing to take back."""
    film = item.film
    if film and item.revision and not undo_imported_labels(film, item.revision, author_id):
        return f"{film.name}'s boxes have been edited since."
    if film and item.changes and item.changes.keys() <= PLACE:
        kept = undo_place(film, item.changes)
        return f"{film.name} keeps its {' and '.join(kept)}, changed since." if kept else ""
    if film and item.changes and (kept := undo_details(film, item.changes)):
        return f"{film.name} keeps its {' and '.join(kept)}, changed or put in a snapshot since."
    return ""
