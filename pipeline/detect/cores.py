import os
from contextlib import suppress
from pathlib import Path

MOST_THREADS = 8


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container sees all the host's cores, whatever its quota. "max" means it has none.
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(cores or 1, quota // period))
    return cores or 1


def thread_count() -> int:
    """For searching a film."""
    return min(usable_cores(), MOST_THREADS)
