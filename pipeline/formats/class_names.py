from collections.abc import Iterable

from pipeline.errors import InputError
from pipeline.formats.sources import SourceFile, fold, is_one_line

MAX_CLASSES = 1000
MAX_NAME_LENGTH = 100
MAX_LIST_BYTES = 2**20


def checked_name(written: str) -> str:
    name = " ".join(written.split())
    if not name:
        raise InputError("A class has no name.")
    if len(name) > MAX_NAME_LENGTH or not is_one_line(name):
        raise InputError(
            f"A class name has at most {MAX_NAME_LENGTH} characters, and no control codes."
        )
    return name


def checked_names(written: Iterable[str]) -> list[str]:
    names = [checked_name(name) for name in written]
    if not 0 < len(names) <= MAX_CLASSES:
        raise InputError(f"It must name between 1 and {MAX_CLASSES:,} classes.")
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(f"Two classes are called {name!r}.")
        seen.add(fold(name))
    return names


def is_class_list(file: SourceFile) -> bool:
    return file.suffix == ".names" or fold(file.path.name) == "classes.txt"


def read_class_list(file: SourceFile) -> list[str]:
    return checked_names(line for line in file.text(MAX_LIST_BYTES).splitlines() if line.strip())
