"""A run's indications on its validation and test films, by which its promotion is measured.

Most runs are never promoted, so they are made only when asked for.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotations.films.pictures import film_pixels
from annotations.labels.saving import ignored_in
from annotations.models import Split
from annotations.storage.bulk import in_batches
from annotations.storage.transaction_locks import lock_project
from pipeline.boxes import Box
from pipeline.detect import Model, indications, segmenter
from pipeline.detect.indications import Indication
from pipeline.detect.indications.combining import combined
from pipeline.errors import InputError
from pipeline.metrics import FilmOutcomes, ScoredFilm
from weldweb.assistance.model_in_use import mapped_only
from weldweb.assistance.models import ScoredIndications
from weldweb.assistance.starter import opened
from weldweb.experiments.models import Prediction, Run, Study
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
    # A library model's predictions have lost its own classes, on which indications' scores depend.
    model = open_model(run.study.library_model) if ids and run.study.library_model else None
    for done, id in enumerate(ids):
        context.steady_progress(done / len(ids), f"Searching film {done + 1} of {len(ids)}")
        made = _made(run.study, id, model)
        with context.writing_results():
            ScoredIndications.objects.update_or_create(prediction_id=id, defaults=made)


def make_now(run: Run) -> None:
    """For a program that asks for a promotion, and can't be told to wait for a job."""
    ids = _waiting_ids(run)
    # The web server never runs an uploaded network.
    if ids and run.study.library_model:
        raise InputError(
            f"The indications of run {run.pk} are not listed yet. Choose Promote on its page, or "
            f"POST runs/{run.pk}/indications and wait for the job."
        )
    for id in ids:
        made = _made(run.study, id, None)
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


def _made(study: Study, prediction_id: int, model: Model | None) -> dict[str, Any]:
    """On the film as the snapshot has it."""
    prediction = Prediction.objects.select_related("entry__film").get(pk=prediction_id)
    entry, region = prediction.entry, prediction.entry.weld_region
    if model:
        searcher = mapped_only(model.searcher, study.class_mapping)
        found = searcher.indications(opened(entry.film, entry), region)
    else:
        maps = segmenter.maps_of(film_pixels(entry.film, entry), region, entry.mm_per_px)
        found = combined(maps, region, prediction.detections, study.snapshot.class_names)
    rows = [[*each.box, each.score, bool(each.is_round)] for each in found]
    return {"version": indications.VERSION, "rows": rows}
