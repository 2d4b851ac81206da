"""Keeps one worker process alive for each queue."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from weldweb.jobs.worker import reset_queues

STOP_WITHIN_SECONDS = 20

logger = logging.getLogger(__name__)


@contextmanager
def supervised_workers(queues: Sequence[str]) -> Iterator[None]:
    """A process each, so that short jobs never wait behind training."""
    if queues:
        reset_queues(queues)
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
        if not stopping.wait(2):
            logger.warning("The %s worker ended (%s) and starts again", queue, process.returncode)
