"""Scores an older model on a newer snapshot's validation and test films."""

from django.db import transaction
from django.db.models import QuerySet

from annotations.models import Snapshot, SnapshotFilm, Split
from pipeline.errors import InputError
from weldweb.experiments.detectors import finder_of, in_its_queue
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import Run, Study
from weldweb.experiments.preprocessing import cached_picture
from weldweb.experiments.training import failing_plainly, store_predictions
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import Job, Queue
from weldweb.jobs.queueing import enqueue


def _scored_entries(snapshot: Snapshot) -> QuerySet[SnapshotFilm]:
    return snapshot.films.exclude(split=Split.TRAIN)


def _refuse_seen_welds(study: Study, snapshot: Snapshot) -> None:
    """Welds are compared as they are grouped now and as either snapshot grouped them."""
    if study.folds:
        raise InputError("Between them, a cross-validation's models have trained on every weld.")
    for old_splits, new_split, use in (
        ([Split.TRAIN], Split.VAL, "trained on"),
        ([Split.TRAIN, Split.VAL], Split.TEST, "trained on or was chosen on"),
    ):
        used = study.snapshot.films.filter(split__in=old_splits)
        scored = snapshot.films.filter(split=new_split)
        used_there = snapshot.films.filter(film__in=used.values("film"))
        seen = scored.filter(film__group__in=used.values("film__group")) | scored.filter(
            group__in=used_there.values("group")
        )
        if entry := seen.first():
            raise InputError(
                f"{entry.name} is a {new_split.label} film of snapshot {snapshot.number}, "
                f"and this model {use} its weld. Train it again on that snapshot."
            )


@transaction.atomic
def start_rescoring(study: Study, snapshot: Snapshot) -> list[Job]:
    """Gives the jobs that end with each run's scores."""
    _refuse_seen_welds(study, snapshot)
    runs = study.runs.exclude(weights="").exclude(evaluations__snapshot=snapshot)
    kind, jobs = in_its_queue(search_snapshot, study, len(runs)), []
    for run in runs:
        arguments = {"run": run.pk, "snapshot": snapshot.pk}
        search = enqueue(kind, study.project, after=None, **arguments)
        jobs.append(enqueue(evaluate_run, study.project, after=search, **arguments))
    if not jobs:
        raise InputError("The study has no trained run that lacks a score on that snapshot.")
    return jobs


@job_kind("rescore", Queue.TRAINING)
def search_snapshot(context: JobContext) -> None:
    run = Run.objects.get(pk=context.job.arguments["run"])
    snapshot = Snapshot.objects.get(pk=context.job.arguments["snapshot"])
    entries = list(_scored_entries(snapshot).select_related("film"))
    with failing_plainly():
        find, found = finder_of(run, context), []
    for done, entry in enumerate(entries):
        context.steady_progress(done / len(entries), f"Searching film {done + 1} of {len(entries)}")
        found.append(
            find(cached_picture(entry.film, run.frozen_recipe, entry), run.region_of(entry))
        )
    new_index = {
        old: snapshot.class_ids.index(class_id)
        for old, class_id in enumerate(run.study.snapshot.class_ids)
        if class_id in snapshot.class_ids
    }
    renumbered = [
        [
            d._replace(class_index=new_index[d.class_index])
            for d in own
            if d.class_index in new_index
        ]
        for own in found
    ]
    with context.writing_results():
        store_predictions(run, entries, renumbered)
