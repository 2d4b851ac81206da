from typing import Any, NoReturn

from django.db import models
from django.utils import timezone


class Topic(models.TextChoices):
    SIGN_INS = "sign-ins"
    ACCOUNTS = "accounts"
    INSTALLATION = "installation"
    SETTINGS = "settings"
    MEMBERS = "members"
    FILMS = "films"
    BIN = "bin"
    IMPORTS = "imports"
    DOWNLOADS = "downloads"
    REVIEWS = "reviews"
    TRAINING = "training"
    INSPECTION = "inspection"


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("The audit log is only ever added to.")


class Events(models.QuerySet["Event"]):
    update = delete = _refuse


class Event(models.Model):
    """It holds names and no foreign key, so that it outlives all that it speaks of."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.TextField(blank=True)
    """Blank for a command, and for someone who is not signed in."""
    via = models.TextField()
    address = models.TextField(blank=True)
    project_id = models.BigIntegerField(null=True)
    project_name = models.TextField(blank=True)
    topic = models.CharField(max_length=20, choices=Topic)
    action = models.TextField()
    subject = models.TextField(blank=True)
    details = models.JSONField(default=list)
    """Each has a name and a value, and for a change also the value `before`."""
    words = models.TextField()
    """All its text, folded, so that a search finds the same on every database."""

    objects = Events.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["project_id", "-id"])]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(**options)

    delete = _refuse
