"""Settings that are numbers or choices."""

import math
import os
from contextlib import suppress

from pipeline.errors import InputError


def number(name: str, default: float, least: float = 0) -> float:
    written = os.environ.get(name) or default
    with suppress(ValueError):
        if least <= float(written) < math.inf:
            return float(written)
    raise InputError(f"{name} must be a number from {least} up, and not {written!r}.")


def choice(name: str, default: str, *others: str) -> str:
    written = (os.environ.get(name) or default).upper()
    if written not in (default, *others):
        raise InputError(f"{name} must be one of {', '.join([default, *others])}.")
    return written
