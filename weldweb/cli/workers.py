"""Keeps one worker process alive for each queue."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import Error, connection

from weldweb.jobs.presence import worker_name
from weldweb.jobs.sweeping import bury_worker

STOP_WITHIN_SECONDS = 20

logger = logging.getLogger(__name__)


@contextmanager
def supervised_workers(queues: Sequence[str]) -> Iterator[None]:
    """A process each, so that short jobs never wait behind training."""
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_alive, args=(queue, stopping)) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_alive(queue: str, stopping: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "weldweb", "worker", "--queues", queue, "--supervised"]
    while not stopping.is_set():
        # The worker stops when this pipe closes, even if this process is killed outright.
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            while not stopping.wait(1) and process.poll() is None:
                pass
            try:
                process.communicate(timeout=STOP_WITHIN_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
        # Without the database, the sweeper finds its jobs later.
        with suppress(Error):
            bury_worker(worker_name(process.pid))
        connection.close()
        if not stopping.wait(1):
            logger.warning("The %s worker ended (%s) and starts again", queue, process.returncode)
