"""One thing that a user may set in a detector: its type, its range and what it does."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from pipeline.errors import InputError

Settings = Mapping[str, Any]
"""Values by key. They are stored as JSON."""

START_FROM = "start_from"
"""The key of the setting that names a model whose weights training starts from."""
STARTER = "starter"
RANDOM = "random"

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LONGEST_TEXT = 200


@dataclass(frozen=True)
class Setting:
    key: str
    title: str
    type: Literal["integer", "number", "boolean", "text"]
    description: str
    minimum: float | None = None
    maximum: float | None = None
    choices: Sequence[str] = ()
    """All that a text may be. With none, any text is passed on for the detector to check."""
    suggestions: Sequence[str] = ()
    """What a form offers for a text with no `choices`."""
    group: str = "Training"
    """The form's heading above it."""

    def checked(self, given: object) -> Any:
        """The value in this setting's type. It may be given as text, as on a command line."""
        value = None
        with suppress(ValueError, OverflowError):
            value = self._converted(given)
        if value is None:
            raise InputError(f"{self.key} must be {self._allowed}, not {given!r:.60}.")
        return value

    def _converted(self, given: object) -> Any:
        if self.type == "boolean":
            return TRUTHS.get(str(given).lower())
        if self.type == "text":
            is_text = isinstance(given, str) and given.isprintable() and len(given) <= LONGEST_TEXT
            return given if is_text and (given in self.choices or not self.choices) else None
        number = float(str(given))
        least = -math.inf if self.minimum is None else self.minimum
        most = math.inf if self.maximum is None else self.maximum
        if not (math.isfinite(number) and least <= number <= most):
            return None
        if self.type == "integer":
            return int(number) if number.is_integer() else None
        return number

    @property
    def _allowed(self) -> str:
        if self.type == "boolean":
            return "true or false"
        if self.type == "text":
            return f"one of {', '.join(self.choices)}" if self.choices else "a short line of text"
        kind = "a whole number" if self.type == "integer" else "a number"
        limits = (("from", self.minimum), ("up to" if self.minimum is None else "to", self.maximum))
        words = [
            f"{word} {limit:,f}".rstrip("0").rstrip(".")
            for word, limit in limits
            if limit is not None
        ]
        return " ".join([kind, *words])
