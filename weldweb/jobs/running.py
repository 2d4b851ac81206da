"""Runs one job, in a worker or a command alike."""

import errno
import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from pipeline.errors import InputError
from weldweb.jobs.context import JobContext, JobStoppedError
from weldweb.jobs.kinds import KINDS
from weldweb.jobs.models import Job, JobState
from weldweb.jobs.queueing import end, ready, requeue

HEARTBEAT_SECONDS = 5

logger = logging.getLogger(__name__)


class JobFailedError(Exception):
    """The message says why, in plain words."""


def run_job(job_id: int) -> None:
    """Does nothing unless the job is ready and unclaimed."""
    job = _claim(job_id)
    if job is None:
        return
    context = JobContext(job)
    try:
        with _heartbeat(context):
            KINDS[job.kind].work(context)
    except JobStoppedError:
        end(context.own_row.filter(cancel_requested=True), JobState.CANCELLED)
        requeue(context.own_row, "Waiting for a worker to start again")
    except Exception as error:
        end(context.own_row, JobState.FAILED, _in_plain_words(error, context))
    else:
        end(context.own_row, JobState.SUCCEEDED)


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    if not ready(Job.objects.filter(pk=job_id)).exists():
        return None
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, state=JobState.QUEUED).update(
        state=JobState.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
    )
    return Job.objects.get(pk=job_id) if claimed else None


@contextmanager
def _heartbeat(context: JobContext) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                context.own_row.update(heartbeat_at=timezone.now())
            except DatabaseError as error:
                logger.warning("Job %s missed a heartbeat: %s", context.job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _in_plain_words(error: Exception, context: JobContext) -> str:
    if isinstance(error, InputError | JobFailedError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. Make room and try again."
    logger.exception("Job %s failed", context.job.pk)
    context.log("".join(traceback.format_exception(error)))
    return f"Something unexpected went wrong ({type(error).__name__}). The log has the details."
