import contextlib
import io
import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[Any, float]:
    """The result, and the best time."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            result = work()
        seconds.append(time.perf_counter() - started)
    return result, min(seconds)
