"""Adding, sending, ending, cancelling and repeating jobs."""

import logging
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from annotations.models import Project
from pipeline.text import storable
from weldweb.celery import app
from weldweb.jobs.kinds import JobKind
from weldweb.jobs.models import ACTIVE_STATES, Job, JobState

RUN_JOB_TASK = "weldweb.run_job"
MAX_CRASHES = 3

logger = logging.getLogger(__name__)


def enqueue(kind: JobKind, project: Project, *, after: Job | None = None, **arguments: Any) -> Job:
    job = Job.objects.create(
        project=project, kind=kind.name, queue=kind.queue, after=after, arguments=arguments
    )
    _send_on_commit(Job.objects.filter(pk=job.pk))
    return job


def ready(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that are queued and wait for no other job."""
    unblocked = Q(after=None) | Q(after__state=JobState.SUCCEEDED)
    return jobs.filter(unblocked, state=JobState.QUEUED).order_by("pk")


def _send_on_commit(jobs: QuerySet[Job]) -> None:
    # What is committed stands even if this fails, as a worker sends what it hasn't heard of.
    def send_them() -> None:
        send(jobs)

    transaction.on_commit(send_them, robust=True)


def send(jobs: QuerySet[Job]) -> None:
    """Tells the workers of those that are ready. Sending twice does no harm."""
    for job in ready(jobs).filter(command=None):
        try:
            app.send_task(RUN_JOB_TASK, [job.pk], queue=job.queue)
        except Exception as error:
            logger.warning("The broker is out of reach; job %s is sent later: %s", job.pk, error)
            return
        Job.objects.filter(pk=job.pk).update(sent_at=Now())


@transaction.atomic
def end(jobs: QuerySet[Job], state: JobState, error: str = "") -> None:
    """Ends the jobs. Those that wait for them start, or end likewise."""
    ids = list(jobs.select_for_update().values_list("pk", flat=True))
    if not ids:
        return
    Job.objects.filter(pk__in=ids).update(
        state=state,
        error=storable(error),
        message="",
        seconds_left=None,
        finished_at=Now(),
        **({"progress": 1} if state == JobState.SUCCEEDED else {}),
    )
    followers = Job.objects.filter(after__in=ids, state=JobState.QUEUED)
    if state == JobState.SUCCEEDED:
        _send_on_commit(followers)
    else:
        end(followers, state, error)


@transaction.atomic
def cancel(jobs: QuerySet[Job]) -> None:
    """A queued job ends now, and a running one when it next reports."""
    jobs.filter(state__in=ACTIVE_STATES).update(cancel_requested=True)
    end(jobs.filter(state=JobState.QUEUED), JobState.CANCELLED)


def requeue(jobs: QuerySet[Job], message: str, **changes: Any) -> None:
    jobs.update(state=JobState.QUEUED, sent_at=None, seconds_left=None, message=message, **changes)


@transaction.atomic
def interrupt(jobs: QuerySet[Job], reason: str) -> None:
    """Running jobs are tried again, unless that keeps happening."""
    end(jobs.filter(cancel_requested=True), JobState.CANCELLED)
    hopeless = jobs.filter(crashes__gte=MAX_CRASHES - 1)
    end(hopeless, JobState.FAILED, f"It was interrupted {MAX_CRASHES} times in a row. {reason}")
    requeue(jobs, f"{reason} It starts again.", crashes=F("crashes") + 1)


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> None:
    """Hands those that failed or were cancelled to the workers, even if a command began them."""
    jobs.filter(state=JobState.RUNNING).update(cancel_requested=False)
    stopped = jobs.filter(state__in=[JobState.FAILED, JobState.CANCELLED])
    requeue(
        stopped, "", cancel_requested=False, command=None, crashes=0, error="", finished_at=None
    )
    _send_on_commit(jobs.filter(sent_at=None))
