"""A run's indications on its validation and test films, by which its promotion is measured."""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from annotations.films.pictures import film_pixels
from annotations.labels.saving import ignored_in
from annotations.models import Snapshot, Split
from annotations.storage.bulk import in_batches
from annotations.storage.transaction_locks import lock_project
from pipeline.boxes import Box
from pipeline.detect import segmenter
from pipeline.detect.indications import Indication
from pipeline.detect.indications.combining import combined
from pipeline.errors import InputError
from pipeline.metrics import FilmOutcomes, ScoredFilm
from weldweb.assistance.model_in_use import mapped_only
from weldweb.assistance.models import ScoredIndications
from weldweb.assistance.starter import VERSION, opened
from weldweb.experiments.evaluation import scoring
from weldweb.experiments.models import Prediction, Run
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES, Job
from weldweb.jobs.queueing import enqueue
from weldweb.library.files import open_model


def are_made(run: Run) -> bool:
    return not _waiting(run).exists()


@transaction.atomic
def request_indications(run: Run) -> Job | None:
    """The job to wait for, if any are still to be made."""
    project = run.study.project
    lock_project(project)
    if are_made(run):
        return None
    active = project.jobs.filter(kind=indicate.name, state__in=ACTIVE_STATES)
    own = active.filter(cancel_requested=False, arguments__run=run.pk).first()
    return own or enqueue(indicate, project, run=run.pk)


@job_kind("indicate")
def indicate(context: JobContext) -> None:
    _make(Run.objects.get(pk=context.job.arguments["run"]), context)


@receiver(scoring)
def indicate_while_scoring(run: Run, snapshot: Snapshot, context: JobContext, **_: object) -> None:
    """So that a script can promote a run as soon as it is scored."""
    can_search = run.weights or run.study.library_model_id
    if can_search and run.fold is None and snapshot.pk == run.study.snapshot_id:
        # A damaged film need not cost the run its scores. Promotion meets it again, and names it.
        with suppress(InputError):
            _make(run, context)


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


def _waiting(run: Run) -> QuerySet[Prediction]:
    return _predictions(run).exclude(indications__version=VERSION)


def _make(run: Run, context: JobContext) -> None:
    """On the films as the snapshot has them. It stores as it goes."""
    study, ids = run.study, list(_waiting(run).values_list("pk", flat=True))
    # A library model's predictions have lost its own classes, on which indications' scores depend.
    model = open_model(study.library_model) if ids and study.library_model else None
    for done, id in enumerate(ids):
        context.progress(done / len(ids), f"Listing indications on film {done + 1} of {len(ids)}")
        prediction = Prediction.objects.select_related("entry__film").get(pk=id)
        entry, region = prediction.entry, prediction.entry.weld_region
        if model:
            searcher = mapped_only(model.searcher, study.class_mapping)
            found = searcher.indications(opened(entry.film, entry), region)
        else:
            maps = segmenter.maps_of(film_pixels(entry.film, entry), region, entry.mm_per_px)
            found = combined(maps, region, prediction.detections, study.snapshot.class_names)
        made = {"version": VERSION, "rows": [[*i.box, i.score, bool(i.is_round)] for i in found]}
        with context.writing_results():
            ScoredIndications.objects.update_or_create(prediction=prediction, defaults=made)
