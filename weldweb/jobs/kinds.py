"""The kinds of job. Each app names its own in a module called `work`."""

from collections.abc import Callable
from dataclasses import dataclass

from weldweb.jobs.context import JobContext
from weldweb.jobs.models import Queue

Work = Callable[[JobContext], None]


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: Queue
    work: Work
    """Must be safe to repeat, since an attempt can die at any point."""


KINDS: dict[str, JobKind] = {}


def job_kind(name: str, queue: Queue = Queue.SHORT) -> Callable[[Work], JobKind]:
    def register(work: Work) -> JobKind:
        KINDS[name] = JobKind(name, queue, work)
        return KINDS[name]

    return register
