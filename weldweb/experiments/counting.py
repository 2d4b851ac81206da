"""Counts the calls of runs that an older version scored, from their stored predictions."""

from django.db import transaction

from annotations.models import Snapshot
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from weldweb.experiments.calls import called_films, calls_by_split
from weldweb.experiments.evaluation import judged_films
from weldweb.experiments.models import Run
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES, Job
from weldweb.jobs.queueing import enqueue


def _uncounted(snapshot: Snapshot) -> list[Run]:
    ids = snapshot.evaluations.filter(calls__isnull=True).values("run")
    return list(Run.objects.filter(pk__in=ids).select_related("study"))


@transaction.atomic
def start_counting(snapshot: Snapshot) -> Job:
    """Asked again, it gives the job that is under way."""
    lock_project(snapshot.project)
    jobs = snapshot.project.jobs.filter(kind=count_snapshot.name, state__in=ACTIVE_STATES)
    if job := jobs.filter(arguments__snapshot=snapshot.pk).first():
        return job
    if not _uncounted(snapshot):
        raise InputError("Every run on this snapshot has had its calls counted.")
    return enqueue(count_snapshot, snapshot.project, after=None, snapshot=snapshot.pk)


@job_kind("count calls")
def count_snapshot(context: JobContext) -> None:
    snapshot = Snapshot.objects.get(pk=context.job.arguments["snapshot"])
    runs = _uncounted(snapshot)
    for done, run in enumerate(runs):
        context.progress(done / len(runs), f"Counting run {done + 1} of {len(runs)}")
        evaluations = run.evaluations.filter(snapshot=snapshot)
        called = {
            split: called_films(snapshot, context.stoppable(judged_films(run, snapshot, split)))
            for split in list(evaluations.values_list("split", flat=True))
        }
        counted = calls_by_split(run.study, called)
        with context.writing_results():
            for split, calls in counted.items():
                evaluations.filter(split=split).update(calls=calls)
