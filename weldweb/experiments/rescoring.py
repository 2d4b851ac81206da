"""Scores an older model on a newer snapshot's validation and test films."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from django.db import transaction
from django.db.models import QuerySet

from annotations.models import Project, Snapshot, SnapshotFilm, Split
from annotations.splits.merging_classes import indexes_between
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.metrics.roll_up import in_other_classes
from weldweb.experiments.detection import scaled_finder_of
from weldweb.experiments.detectors import in_its_queue
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import Run, Study
from weldweb.experiments.preprocessing import cached_picture
from weldweb.experiments.sharing import refuse_seen_by_start
from weldweb.experiments.training import failing_plainly, store_predictions
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES, Job, JobState, Queue
from weldweb.jobs.queueing import cancel, enqueue

TELLING_FIRST: list[str] = [
    JobState.RUNNING,
    JobState.QUEUED,
    JobState.FAILED,
    JobState.CANCELLED,
    JobState.SUCCEEDED,
]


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


@dataclass
class Rescoring:
    """The latest attempt to score a study's runs on one other snapshot."""

    study_id: int
    snapshot: Snapshot
    scorings: list[Job]
    """For each run, the job that ends with its scores. It follows the one that searches."""

    @property
    def steps(self) -> list[Job]:
        return [step for job in self.scorings for step in (job.after, job) if step]

    @property
    def active(self) -> list[Job]:
        return [job for job in self.scorings if job.state in ACTIVE_STATES]

    @property
    def run_count(self) -> int:
        return len(self.scorings)

    @property
    def scored_count(self) -> int:
        return sum(job.state == JobState.SUCCEEDED for job in self.scorings)

    @property
    def progress(self) -> float:
        return fmean(job.progress if job.state in ACTIVE_STATES else 1 for job in self.steps)

    @property
    def job(self) -> Job:
        """The step that it is at, or else one that failed, or else any that ended it."""
        return min(self.steps, key=lambda job: TELLING_FIRST.index(job.state))


def rescorings_in(project: Project) -> list[Rescoring]:
    """Read from the job rows, so that every browser sees the same. The latest comes last."""
    jobs = project.jobs.filter(after__kind=search_snapshot.name).select_related("after")
    latest = {(job.arguments["run"], job.arguments["snapshot"]): job for job in jobs.order_by("pk")}
    study_ids = dict(Run.objects.filter(study__project=project).values_list("pk", "study"))
    snapshots = project.snapshots.in_bulk({snapshot_id for _, snapshot_id in latest})
    grouped = defaultdict(list)
    for (run_id, snapshot_id), job in latest.items():
        grouped[study_ids[run_id], snapshot_id].append(job)
    found = [Rescoring(study, snapshots[id], own) for (study, id), own in grouped.items()]
    return sorted(found, key=lambda each: max(job.pk for job in each.scorings))


@transaction.atomic
def start_rescoring(study: Study, snapshot: Snapshot) -> list[Job]:
    """Gives the jobs that end with each run's scores. Asked again, it joins those under way."""
    if snapshot.pk == study.snapshot_id:
        raise InputError(f"The study was trained on snapshot {snapshot.number}. Choose another.")
    _refuse_seen_welds(study, snapshot)
    refuse_seen_by_start(study, snapshot)
    indexes_between(study.snapshot, snapshot)  # It refuses classes that don't fit.
    lock_project(study.project)
    jobs = [
        job
        for each in rescorings_in(study.project)
        if (each.study_id, each.snapshot) == (study.pk, snapshot)
        for job in each.active
    ]
    runs = study.runs.exclude(weights="").exclude(evaluations__snapshot=snapshot)
    runs = runs.exclude(pk__in=[job.arguments["run"] for job in jobs])
    kind = in_its_queue(search_snapshot, study, len(runs))
    for run in runs:
        arguments = {"run": run.pk, "snapshot": snapshot.pk}
        search = enqueue(kind, study.project, after=None, **arguments)
        jobs.append(enqueue(evaluate_run, study.project, after=search, **arguments))
    if not jobs:
        raise InputError("The study has no trained run that lacks a score on that snapshot.")
    return jobs


def cancel_rescoring(study: Study) -> None:
    own = [each for each in rescorings_in(study.project) if each.study_id == study.pk]
    cancel(Job.objects.filter(pk__in=[job.pk for each in own for job in each.steps]))


@job_kind("rescore", Queue.TRAINING)
def search_snapshot(context: JobContext) -> None:
    run = Run.objects.get(pk=context.job.arguments["run"])
    snapshot = Snapshot.objects.get(pk=context.job.arguments["snapshot"])
    refuse_seen_by_start(run.study, snapshot, lambda _, doing: context.progress(0, doing))
    entries = list(_scored_entries(snapshot).select_related("film"))
    with failing_plainly():
        find, found = scaled_finder_of(run, context), []
    for done, entry in enumerate(entries):
        context.steady_progress(done / len(entries), f"Searching film {done + 1} of {len(entries)}")
        picture = cached_picture(entry.film, run.frozen_recipe, entry)
        found.append(find(picture, run.region_of(entry), entry.mm_per_px))
    indexes = indexes_between(run.study.snapshot, snapshot)
    renumbered = [in_other_classes(own, indexes) for own in found]
    with context.writing_results():
        store_predictions(run, entries, renumbered)
