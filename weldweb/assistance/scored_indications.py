"""A run's indications on its validation and test films, by which its promotion is measured.

Most runs are never promoted, so they are made only when asked for.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotations.labels.saving import ignored_in
from annotations.models import SnapshotFilm, Split
from annotations.storage.bulk import in_batches
from annotations.storage.transaction_locks import lock_project
from pipeline.boxes import Box
from pipeline.detect import indications
from pipeline.detect.indications import Indication, Searcher
from pipeline.detect.types import Monitor, NoMonitor, TrainingError
from pipeline.errors import InputError
from pipeline.metrics import FilmOutcomes, ScoredFilm
from weldweb.assistance.model_in_use import mapped_only
from weldweb.assistance.models import ScoredIndications
from weldweb.assistance.starter import opened
from weldweb.experiments.detection import searcher_of
from weldweb.experiments.models import Prediction, Run
from weldweb.experiments.training import failing_plainly
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES, Job
from weldweb.jobs.queueing import enqueue
from weldweb.library.files import open_model


@transaction.atomic
def request_indications(run: Run) -> Job | None:
    """The job to wait for, if any are still to be made."""
    project = run.study.project
    lock_project(project)
    if not _waiting_ids(run):
        return None
    active = project.jobs.filter(kind=indicate.name, state__in=ACTIVE_STATES)
    own = active.filter(cancel_requested=False, arguments__run=run.pk).first()
    return own or enqueue(indicate, project, run=run.pk)


@job_kind("indicate")
def indicate(context: JobContext) -> None:
    run = Run.objects.get(pk=context.job.arguments["run"])
    ids = _waiting_ids(run)
    if not ids:
        return
    with failing_plainly():
        searcher = _searcher(run, context)
    for done, id in enumerate(ids):
        context.steady_progress(done / len(ids), f"Searching film {done + 1} of {len(ids)}")
        made = _made(searcher, id)
        with context.writing_results():
            ScoredIndications.objects.update_or_create(prediction_id=id, defaults=made)


def make_now(run: Run) -> None:
    """For a program that asks for a promotion, and can't be told to wait for a job."""
    ids = _waiting_ids(run)
    if not ids:
        return
    # The web server never runs an uploaded network.
    if run.study.library_model:
        raise InputError(
            f"The indications of run {run.pk} are not listed yet. Choose Promote on its page, or "
            f"POST runs/{run.pk}/indications and wait for the job."
        )
    try:
        searcher = _searcher(run, NoMonitor())
    except TrainingError as error:
        raise InputError(str(error)) from error
    for id in ids:
        made = _made(searcher, id)
        ScoredIndications.objects.update_or_create(prediction_id=id, defaults=made)


def outcomes_of(run: Run, split: Split, speck_mm: float) -> list[FilmOutcomes]:
    """Specks need no decision, so they are neither hits nor false calls."""
    snapshot, outcomes = run.study.snapshot, []
    predictions = _predictions(run).filter(entry__split=split).defer("rows")
    for each in in_batches(predictions.select_related("entry__revision", "indications")):
        every = (Indication(Box(*row[:4]), 0, row[4], row[5]) for row in each.indications.rows)
        shown = [found for found in every if not found.is_speck(each.entry.mm_per_px, speck_mm)]
        boxes = each.entry.revision.boxes
        detections = [found.detection for found in shown]
        film = ScoredFilm.ignoring(snapshot.labels_of(boxes), detections, ignored_in(boxes), 1)
        outcomes.append(FilmOutcomes(film, [i for i, one in enumerate(shown) if not one.is_round]))
    return outcomes


def _predictions(run: Run) -> QuerySet[Prediction]:
    own = run.predictions.filter(entry__snapshot=run.study.snapshot_id)
    return own.exclude(entry__split=Split.TRAIN).order_by("pk")


def _waiting_ids(run: Run) -> list[int]:
    waiting = _predictions(run).exclude(indications__version=indications.VERSION)
    return list(waiting.values_list("pk", flat=True))


def _searcher(run: Run, monitor: Monitor) -> Searcher:
    """The very search that a promotion would use, so that its figures hold."""
    if model := run.study.library_model:
        return mapped_only(open_model(model).searcher, run.study.class_mapping)
    return searcher_of(run, monitor)


def _made(searcher: Searcher, prediction_id: int) -> dict[str, Any]:
    """On the film as the snapshot has it."""
    entry = SnapshotFilm.objects.select_related("film").get(predictions=prediction_id)
    found = searcher.indications(opened(entry.film, entry), entry.weld_region)
    rows = [[*each.box, each.score, bool(each.is_round)] for each in found]
    return {"version": indications.VERSION, "rows": rows}
