"""Waiting for the server's jobs, with a progress bar."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from weldweb.client.connection import Connection, Json
from weldweb.client.errors import JobError
from weldweb.terminal import ProgressLine, messages

ACTIVE_STATES = ("queued", "running")

Show = Callable[[float, str, float | None], None]


def say(connection: Connection, text: str) -> None:
    if not connection.quiet:
        messages.print(text)


@contextmanager
def progress_bar(*, quiet: bool) -> Iterator[Show]:
    if quiet:
        yield lambda *_: None
    else:
        with ProgressLine() as line:
            yield line.progress


def polls(timeout: float | None = None) -> Iterator[None]:
    """Yields at once and then ever less often, since asking takes time from the work."""
    started = time.monotonic()
    while True:
        yield
        waited = time.monotonic() - started
        if timeout is not None and waited >= timeout:
            raise TimeoutError(f"It had not ended after {timeout:g} s. It goes on on the server.")
        time.sleep(min(0.1 + waited / 10, 2))


def activity_of(job: Json) -> str:
    if job["unattended"]:
        return "Waiting for a worker, and none is running"
    return str(job["message"] or "Waiting for its turn")


def failure_of(job: Json) -> str:
    return str(job["error"] or "It was cancelled.")


def wait_for_job(connection: Connection, job: Json, *, quiet: bool = False) -> None:
    with progress_bar(quiet=quiet or connection.quiet) as show:
        for _ in polls():
            job = connection.get(f"jobs/{job['id']}")
            if job["state"] not in ACTIVE_STATES:
                break
            show(job["progress"], activity_of(job), job["seconds_left"])
    if job["state"] != "succeeded":
        raise JobError(failure_of(job))
