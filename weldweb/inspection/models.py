from typing import Any

from django.db import models

from annotations.models import Film, Project
from pipeline.text import fold
from weldweb.accounts.models import User
from weldweb.assistance.models import Promotion
from weldweb.jobs.models import Job

LONE_MARK = "\t"
"""Starts the key of a film that has no weld id. No id holds a control code."""


class WeldState(models.TextChoices):
    NOT_SHOT = "not_shot", "Not yet shot"
    WAITING = "waiting"
    AWAITING_REPAIR = "awaiting_repair", "Awaiting repair"
    AWAITING_RETAKE = "awaiting_retake", "Awaiting retake"
    ACCEPTED = "accepted"


class Decision(models.TextChoices):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    RETAKE = "retake", "To be radiographed again"


class WireStandard(models.TextChoices):
    ISO = "iso", "ISO 19232-1"
    ASTM = "astm", "ASTM E747"


class InspectionSettings(models.Model):
    """A project's report header and limits. Each verdict copies what it was signed under."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    report_prefix = models.CharField(max_length=40, default="RT-", blank=True)
    last_report_number = models.PositiveIntegerField(default=0)
    company = models.CharField(max_length=200, blank=True)
    client = models.CharField(max_length=200, blank=True)
    procedure = models.CharField(max_length=200, blank=True)
    technique = models.CharField(max_length=200, blank=True)
    acceptance_criteria = models.CharField(max_length=200, blank=True)
    exposure = models.JSONField(default=list)
    """Lines of the header, each with a name and a value."""

    wire_standard = models.CharField(max_length=4, choices=WireStandard, default=WireStandard.ISO)
    least_density = models.FloatField(null=True)
    most_density = models.FloatField(null=True)
    least_snr = models.FloatField(null=True)
    limits = models.JSONField(default=list)
    """Each is a `records.Limits`. The first that fits a weld applies to it."""

    columns = models.JSONField(default=list)
    """The register's headings, in order."""


def settings_of(project_id: int) -> InspectionSettings:
    """Unsaved, until the project has any of its own."""
    own = InspectionSettings.objects.filter(project_id=project_id).first()
    return own or InspectionSettings(project_id=project_id)


def key_of(film: Film) -> str:
    return fold(film.weld) or f"{LONE_MARK}{film.pk}"


class Weld(models.Model):
    """Its films are all those of the project that bear its id. A film with no id stands alone."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="welds")
    name = models.CharField(max_length=255)
    key = models.TextField()
    is_listed = models.BooleanField(default=False)
    """Someone put it in the register, so it stays there even with no film."""
    columns = models.JSONField(default=dict)
    """By heading, its filled cells in the register."""
    words = models.TextField(blank=True)
    """Its name and cells, as they are searched."""

    # Copied from its `Standing`, so that welds can be filtered and counted.
    state = models.CharField(max_length=20, choices=WeldState, default=WeldState.NOT_SHOT)
    is_changed = models.BooleanField(default=False)
    needed_repair = models.BooleanField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_weld_an_id")]
        indexes = [models.Index(name="welds_by_state", fields=["project", "state", "id"])]

    @property
    def is_lone_film(self) -> bool:
        return self.key.startswith(LONE_MARK)

    def index_words(self) -> None:
        self.words = fold("\n".join([self.name, *self.columns.values()]))


class Inspection(models.Model):
    """A film as one of a weld's, with what the reader has recorded of it beside its labels."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="inspections")
    film = models.OneToOneField(Film, models.PROTECT, related_name="inspection")
    weld = models.ForeignKey(Weld, models.PROTECT, related_name="inspections")
    promotion = models.ForeignKey(Promotion, models.PROTECT, null=True, related_name="+")
    """The model that helps to read it, if any, whatever is promoted later."""
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")

    position = models.CharField(max_length=60, blank=True)
    repair = models.PositiveSmallIntegerField(default=0)
    retake = models.PositiveSmallIntegerField(default=0)
    markers = models.JSONField(default=list)
    """Up to two, each a `records.Marker`."""
    is_reversed = models.BooleanField(default=False)
    """With one marker: the values grow leftwards, or upwards on an upright weld."""
    quality = models.JSONField(default=dict)
    """The fields of `records.Quality` that were recorded."""
    marks = models.JSONField(default=dict)
    """By a label's id: whether it is `acceptable`, `by` whom, and `on` which box and scale."""

    class Meta:
        ordering = ["id"]


class Verdict(models.Model):
    """What a person signed. It is never changed or deleted: the weld's next supersedes it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="verdicts")
    weld = models.ForeignKey(Weld, models.PROTECT, related_name="verdicts")
    weld_name = models.CharField(max_length=255)
    films = models.ManyToManyField(Film, related_name="verdicts")
    number = models.CharField(max_length=60, blank=True)
    """Of its report. Release 0.1.0 gave none, and its `record` is no `WeldRecord`."""
    decision = models.CharField(max_length=10, choices=Decision)
    remarks = models.TextField(blank=True)
    reader = models.CharField(max_length=150)
    certificate = models.CharField(max_length=150, blank=True)
    signer = models.ForeignKey(User, models.PROTECT, related_name="+")
    signed_at = models.DateTimeField()
    version = models.CharField(max_length=64)
    """The weld's, once it was signed."""
    fingerprints = models.JSONField(default=dict)
    """By its id, that of each film that the weld had."""
    criteria = models.JSONField(default=dict)
    """The weld's cells as they were signed. It lapses if one of them changes."""
    record = models.JSONField()
    """All that its report says."""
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


class Report(models.Model):
    """Several verdicts under one number. Once its job has made the PDF, it never changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="reports")
    number = models.CharField(max_length=60)
    verdicts = models.ManyToManyField(Verdict, related_name="reports")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    issued_at = models.DateTimeField(auto_now_add=True)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    pdf_sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["-id"]

    @property
    def pdf_name(self) -> str:
        return f"verdicts/{self.pdf_sha256}.pdf"
