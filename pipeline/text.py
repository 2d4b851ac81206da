"""Comparing and storing the names that users give."""

import re
import unicodedata
from pathlib import PurePosixPath


def fold(name: str | PurePosixPath) -> str:
    """The form in which names are compared, since Windows and macOS ignore letter case."""
    return unicodedata.normalize("NFKC", str(name)).casefold()


def is_one_line(text: str) -> bool:
    """Whether it has no control characters, which no name needs and XML can't hold."""
    return not re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text)


def storable(text: str) -> str:
    """With a mark for each NUL, which PostgreSQL refuses, and each half of a surrogate pair."""
    return re.sub(r"[\x00\ud800-\udfff]", "\ufffd", text)
