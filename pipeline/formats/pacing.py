"""Lets a job report progress, and so be cancelled, from deep inside a long file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
ITEMS_BETWEEN_REPORTS = 200

_report: ContextVar[Callable[[], None]] = ContextVar("report", default=lambda: None)


@contextmanager
def reporting(report: Callable[[], None]) -> Iterator[None]:
    token = _report.set(report)
    try:
        yield
    finally:
        _report.reset(token)


def paced(items: Iterable[Item], every: int = ITEMS_BETWEEN_REPORTS) -> Iterator[Item]:
    """The items, with a report before every so many of them."""
    for count, item in enumerate(items, start=1):
        if count % every == 0:
            _report.get()()
        yield item
