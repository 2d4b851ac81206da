"""The Celery worker."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from typing import Any

from celery import signals
from django.db import close_old_connections, connection

from weldweb.celery import app
from weldweb.jobs.context import shutting_down
from weldweb.jobs.models import Job, JobState
from weldweb.jobs.queueing import RUN_JOB_TASK
from weldweb.jobs.running import run_job
from weldweb.jobs.sweeping import sweep

SWEEP_EVERY_SECONDS = 5

logger = logging.getLogger(__name__)


@app.task(name=RUN_JOB_TASK)
def run_job_task(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()


def reset_queues(queues: Sequence[str]) -> None:
    """Drops old messages, so that the sweeper sends the waiting jobs afresh and in order."""
    with app.connection_for_write() as broker:
        channel: Any = broker.ensure_connection().default_channel
        for queue in queues:
            channel.queue_declare(queue)
            channel.queue_purge(queue)
    Job.objects.filter(state=JobState.QUEUED, queue__in=queues).update(sent_at=None)


def work(queue: str, slots: int) -> None:
    """Serves one queue until a signal says to stop."""
    signals.worker_shutting_down.connect(lambda **_: shutting_down.set(), weak=False)
    threading.Thread(target=_keep_sweeping, daemon=True).start()
    # Threads, as heavy work is in native code or child processes, and they run on every system.
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=threads", "--loglevel=WARNING"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            f"--queues={queue}",
            f"--concurrency={slots}",
            # A lone slot holds long jobs, so it leaves waiting ones to other workers.
            f"--prefetch-multiplier={1 if slots == 1 else 8}",
            f"--hostname={queue}-{os.getpid()}@%h",
        ]
    )


def _keep_sweeping() -> None:
    while not shutting_down.is_set():
        try:
            close_old_connections()
            sweep()
        except Exception:
            logger.exception("The sweep failed and will be tried again")
        time.sleep(SWEEP_EVERY_SECONDS)
