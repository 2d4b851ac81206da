from collections.abc import Sequence

from pipeline.errors import InputError
from pipeline.text import fold, is_one_line

MAX_CLASSES = 1000
MAX_NAME_LENGTH = 100


def checked_name(written: str) -> str:
    name = " ".join(written.split())
    if not name:
        raise InputError("A class has no name.")
    if len(name) > MAX_NAME_LENGTH or not is_one_line(name):
        raise InputError(
            f"A class name has at most {MAX_NAME_LENGTH} characters, and no control codes."
        )
    return name


def checked_names(written: Sequence[str]) -> list[str]:
    if not 0 < len(written) <= MAX_CLASSES:
        raise InputError(f"It must name between 1 and {MAX_CLASSES:,} classes.")
    names = [checked_name(name) for name in written]
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(f"Two classes are called {name!r}.")
        seen.add(fold(name))
    return names
