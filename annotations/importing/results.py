from dataclasses import dataclass

from django.db import models

from annotations.models import Film
from pipeline.formats import Note


class PolarityChoice(models.TextChoices):
    AUTO = "auto"
    FILM = "film"
    INVERTED = "inverted"


class Outcome(models.TextChoices):
    STORED = "stored"
    DUPLICATE = "duplicate"
    REFUSED = "refused"
    SKIPPED = "skipped"
    LABELLED = "labelled"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Result:
    """What became of one file, or one line of it."""

    outcome: Outcome
    note: Note
    film: Film | None = None
