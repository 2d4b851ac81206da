"""What a running job uses to report, and to learn that it should stop."""

import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from pipeline.text import storable
from weldweb.jobs.models import Job, JobState

REPORT_EVERY_SECONDS = 0.5

shutting_down = threading.Event()

Item = TypeVar("Item")


class JobStoppedError(Exception):
    """The job was cancelled, its worker is stopping, or a later attempt has taken over."""


class JobContext:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._started = time.monotonic()
        self._reported = 0.0
        self._latest: tuple[float, str, float | None] = (0, "", None)
        self._scratch = Path(settings.SCRATCH_DIR, f"job-{job.pk}-{job.attempt}")

    @property
    def own_row(self) -> QuerySet[Job]:
        """Empty once this attempt no longer holds the job."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=JobState.RUNNING)

    def progress(self, fraction: float, message: str, seconds_left: float | None = None) -> None:
        """Call this often: it is where a job stops."""
        now, self._latest = time.monotonic(), (fraction, message, seconds_left)
        if shutting_down.is_set():
            raise JobStoppedError
        if now - self._reported < REPORT_EVERY_SECONDS:
            return
        self._reported = now
        if not self.own_row.filter(cancel_requested=False).update(
            progress=min(max(fraction, 0), 1),
            message=storable(message[:300]),
            seconds_left=seconds_left,
        ):
            raise JobStoppedError

    def steady_progress(self, fraction: float, message: str) -> None:
        """Progress of work that goes at an even pace, which gives the time left."""
        elapsed = time.monotonic() - self._started
        self.progress(fraction, message, elapsed / fraction - elapsed if fraction > 0.02 else None)

    def stoppable(self, items: Iterable[Item]) -> Iterator[Item]:
        """For a long loop that has no progress of its own to report. The job can stop in it."""
        for item in items:
            self.progress(*self._latest)
            yield item

    def log(self, line: str) -> None:
        self.job.log_lines.create(text=storable(line))

    def scratch(self) -> Path:
        """A folder that goes when this attempt ends, even if its worker is killed."""
        self._scratch.mkdir(exist_ok=True)
        return self._scratch

    def remove_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def forgive_crashes(self) -> None:
        """For work that has got further, and kept what it did."""
        self.own_row.update(crashes=0)

    def check_held(self) -> None:
        if not self.own_row.exists():
            raise JobStoppedError

    @contextmanager
    def writing_results(self) -> Iterator[None]:
        """A transaction that goes ahead only while this attempt holds the job."""
        with transaction.atomic():
            if not self.own_row.select_for_update().exists():
                raise JobStoppedError
            yield
