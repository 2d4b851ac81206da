from typing import Any

from django.db import models

from annotations.models import Film, Project
from weldweb.accounts.models import User
from weldweb.assistance.models import Promotion
from weldweb.jobs.models import Job


class Inspection(models.Model):
    """A film that awaits or has had a verdict."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="inspections")
    film = models.OneToOneField(Film, models.PROTECT, related_name="inspection")
    promotion = models.ForeignKey(Promotion, models.PROTECT, related_name="+")
    """The one in use when the film was handed in, whatever is promoted later."""
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]


class Decision(models.TextChoices):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    RETAKE = "retake", "To be radiographed again"


class Verdict(models.Model):
    """What a person signed. It is never changed or deleted: a later one supersedes it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="verdicts")
    films = models.ManyToManyField(Film, related_name="verdicts")
    weld = models.CharField(max_length=255)
    decision = models.CharField(max_length=10, choices=Decision)
    remarks = models.TextField(blank=True)
    reader = models.CharField(max_length=150)
    signer = models.ForeignKey(User, models.PROTECT, related_name="+")
    signed_at = models.DateTimeField()
    version = models.CharField(max_length=64)
    """The weld's, when it was signed."""
    record = models.JSONField()
    """A copy of the films' details and indications, and of the models' identities."""
    pdf_sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["-id"]

    def save(self, **options: Any) -> None:
        """Only ever inserts."""
        options["force_insert"] = True
        super().save(**options)

    @property
    def pdf_name(self) -> str:
        return f"verdicts/{self.pdf_sha256}.pdf"
