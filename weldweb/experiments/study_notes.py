"""What people write about a study: its name and its notes."""

from pipeline.errors import InputError
from pipeline.text import is_one_line, storable
from weldweb.experiments.models import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, Study


def checked_texts(name: str | None = None, notes: str | None = None) -> dict[str, str]:
    """Those that are given, as they are stored."""
    texts = {}
    if name is not None:
        if len(name := name.strip()) > MAX_NAME_LENGTH or not is_one_line(name):
            raise InputError(f"A study's name is one line of at most {MAX_NAME_LENGTH} characters.")
        texts["name"] = name
    if notes is not None:
        if len(notes := notes.strip()) > MAX_NOTES_LENGTH:
            raise InputError(f"A study's notes have at most {MAX_NOTES_LENGTH:,} characters.")
        texts["notes"] = storable(notes)
    return texts


def describe_study(study: Study, name: str | None = None, notes: str | None = None) -> None:
    Study.objects.filter(pk=study.pk).update(**checked_texts(name, notes))
