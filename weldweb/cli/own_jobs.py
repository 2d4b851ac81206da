"""Lets a command run its jobs itself, so that it needs no server."""

import signal
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait

from django.db import Error, connection

from pipeline.errors import InputError
from weldweb.jobs.context import shutting_down
from weldweb.jobs.models import Job, JobState
from weldweb.jobs.queueing import cancel, ready
from weldweb.jobs.running import run_job
from weldweb.terminal import ProgressLine


def reserve(*jobs: Job) -> None:
    """Call it in the transaction that adds the jobs, before any worker hears of them."""
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(command=uuid.uuid4())


def run_here(titles: Mapping[Job, str]) -> None:
    """Runs the jobs in order. If one fails or the user interrupts, the rest are cancelled."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ProgressLine() as line, ThreadPoolExecutor(1) as executor:
        try:
            for job, title in titles.items():
                running = executor.submit(_run_to_its_end, job.pk)
                while wait([running], timeout=0.25).not_done:
                    _refresh_if_possible(job)
                    if job.message:
                        line.progress(job.progress, f"{title}{job.message}", job.seconds_left)
                running.result()
                job.refresh_from_db()
                if job.state != JobState.SUCCEEDED:
                    raise InputError(f"{title}{job.error or 'It was cancelled.'}")
        except BaseException:
            cancel(Job.objects.filter(pk__in=[job.pk for job in titles]))
            shutting_down.set()
            raise


def _refresh_if_possible(job: Job) -> None:
    """The job outlasts a restart of the database, and so must this."""
    try:
        job.refresh_from_db()
    except Error:
        connection.close()


def _run_to_its_end(job_id: int) -> None:
    try:
        while ready(Job.objects.filter(pk=job_id)).exists() and not shutting_down.is_set():
            run_job(job_id)
    finally:
        connection.close()
