"""Keeps the server's other processes alive, and ends them with it."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import Error, connection

from weldweb.jobs.presence import worker_name
from weldweb.jobs.sweeping import bury_worker

STOP_WITHIN_SECONDS = 20

logger = logging.getLogger(__name__)


def worker_commands(queues: Sequence[str]) -> list[list[str]]:
    """A process each, so that short jobs never wait behind training."""
    return [["worker", "--queues", queue, "--supervised"] for queue in dict.fromkeys(queues)]


@contextmanager
def supervised(commands: Sequence[Sequence[str]], sockets: Sequence[int] = ()) -> Iterator[None]:
    """Runs weldweb's commands meanwhile. Those that serve inherit the sockets."""
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep_alive, args=(command, sockets, stopping))
        for command in commands
    ]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_alive(words: Sequence[str], sockets: Sequence[int], stopping: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "weldweb", *words]
    inherited = sockets if words[0] == "serve" else ()
    while not stopping.is_set():
        # The child stops when this pipe closes, even if this process is killed outright.
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=inherited) as process:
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
            logger.warning("%s ended (%s) and starts again", " ".join(words), process.returncode)


def stop_with_supervisor() -> None:
    """For the child to call."""

    def wait_and_stop() -> None:
        os.read(sys.stdin.fileno(), 1)
        signal.raise_signal(signal.SIGTERM)
        # The supervisor may be dead, and then nobody else would end a child that hangs.
        time.sleep(STOP_WITHIN_SECONDS)
        os._exit(1)

    if hasattr(os, "setpgid"):
        # Ctrl-C then reaches the supervisor alone, and jobs are put back instead of failing.
        os.setpgid(0, 0)
    threading.Thread(target=wait_and_stop, daemon=True).start()
