"""Runs one job, in a worker or a command alike."""

import logging
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection, transaction
from django.db.models import F
from django.db.models.functions import Now

from pipeline.errors import InputError
from weldweb.faults import fault_behind
from weldweb.jobs.context import JobContext, JobStoppedError, shutting_down
from weldweb.jobs.kinds import KINDS
from weldweb.jobs.models import Job, JobState
from weldweb.jobs.presence import BEAT_SECONDS, worker_name
from weldweb.jobs.queueing import end, interrupt, ready, requeue

logger = logging.getLogger(__name__)


class JobFailedError(Exception):
    """The message says why, in plain words."""


class JobInterruptedError(JobFailedError):
    """Not the job's own fault, so it is tried again."""


def run_job(job_id: int) -> None:
    """Does nothing unless the job is ready and unclaimed."""
    job = _claim(job_id)
    if job is None:
        return
    logger.info("Job %s (%s) starts attempt %s", job.pk, job.kind, job.attempt)
    context, started, failure = JobContext(job), time.monotonic(), None
    with _heartbeat(context):
        try:
            KINDS[job.kind].work(context)
        except Exception as error:
            failure = error
        finally:
            context.remove_scratch()
        outcome = _record_patiently(context, failure)
    logger.info(
        "Job %s (%s) after %.1f s: %s", job.pk, job.kind, time.monotonic() - started, outcome
    )


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    if not ready(Job.objects.filter(pk=job_id)).exists():
        return None
    claimed = Job.objects.filter(pk=job_id, state=JobState.QUEUED).update(
        state=JobState.RUNNING,
        attempt=F("attempt") + 1,
        worker=worker_name(),
        started_at=Now(),
        heartbeat_at=Now(),
    )
    return Job.objects.get(pk=job_id) if claimed else None


@contextmanager
def _heartbeat(context: JobContext) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(BEAT_SECONDS):
            try:
                context.own_row.update(heartbeat_at=Now())
            except Error as error:
                logger.warning("Job %s missed a heartbeat: %s", context.job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _record_patiently(context: JobContext, failure: Exception | None) -> str:
    """Waits for a database that is away or full. A stopping worker leaves that to the sweeper."""
    while True:
        try:
            return _record(context, failure)
        except Error as error:
            if fault_behind(error) is None or shutting_down.wait(1):
                raise
            connection.close()


def _record(context: JobContext, failure: Exception | None) -> str:
    if failure is None:
        end(context.own_row, JobState.SUCCEEDED)
        return "succeeded"
    fault = fault_behind(failure)
    reason = fault.value if fault else str(failure)
    is_interrupted = isinstance(failure, JobInterruptedError) or (fault and fault.passes)
    # A service manager stops the worker and its children with one signal.
    if isinstance(failure, JobStoppedError) or (is_interrupted and shutting_down.is_set()):
        end(context.own_row.filter(cancel_requested=True), JobState.CANCELLED)
        requeue(context.own_row, "Waiting for a worker to start again")
        return "stopped"
    if is_interrupted:
        interrupt(context.own_row, reason)
        return f"interrupted. {reason}"
    if not fault and not isinstance(failure, InputError | JobFailedError):
        logger.error("Job %s failed", context.job.pk, exc_info=failure)
        context.log("".join(traceback.format_exception(failure)))
        reason = f"Something unexpected went wrong ({type(failure).__name__}). "
        reason += "The log has the details."
    end(context.own_row, JobState.FAILED, reason)
    return f"failed. {reason!r}"
