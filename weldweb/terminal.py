"""Messages and progress on standard error, for the commands and the client."""

import time
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

PLAIN_LINE_EVERY_SECONDS = 10

# No markup or emoji: names are users' text.
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


class ProgressLine:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        text = TextColumn("{task.description}", markup=False)
        self._bar = Progress(
            BarColumn(), text, console=messages, transient=True, disable=not messages.is_terminal
        )
        self._task = self._bar.add_task("Starting", total=1)
        self._printed_at = -float("inf")

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if messages.is_terminal:
            self._bar.stop()

    def progress(self, fraction: float, message: str, seconds_left: float | None = None) -> None:
        if seconds_left is not None:
            minutes, seconds = divmod(round(seconds_left), 60)
            message += f", {minutes}:{seconds:02} left"
        self._bar.update(self._task, completed=fraction, description=message)
        is_due = time.monotonic() - self._printed_at > PLAIN_LINE_EVERY_SECONDS
        if is_due and not messages.is_terminal:
            self._printed_at = time.monotonic()
            messages.print(f"{fraction:4.0%} {message}")
