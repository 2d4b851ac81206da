from django.conf import settings
from django.db import models

from annotations.models.films import Film
from annotations.models.projects import Project, Role

USER = settings.AUTH_USER_MODEL


class ReviewEvent(models.Model):
    class Kind(models.TextChoices):
        SUBMITTED = "submitted"
        APPROVED = "approved"
        SENT_BACK = "sent_back"
        WITHDRAWN = "withdrawn"

    film = models.ForeignKey(Film, models.PROTECT, related_name="review_events")
    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.PositiveIntegerField()
    author = models.ForeignKey(USER, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


class Comment(models.Model):
    """On a film, and pinned to a point of it if it has an x and a y."""

    film = models.ForeignKey(Film, models.PROTECT, related_name="comments")
    author = models.ForeignKey(USER, models.PROTECT)
    text = models.TextField()
    x = models.FloatField(null=True)
    y = models.FloatField(null=True)
    resolved = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def project_id(self) -> int:
        return self.film.project_id


class SecondReading(models.Model):
    """Another person's labels for a film, made without seeing the first."""

    class Stage(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        SETTLED = "settled"

    project = models.ForeignKey(Project, models.PROTECT, related_name="readings")
    film = models.OneToOneField(Film, models.PROTECT, related_name="reading")
    reader = models.ForeignKey(USER, models.PROTECT, related_name="readings")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.OPEN)
    revision = models.PositiveIntegerField(default=0)
    first_revision = models.PositiveIntegerField(null=True)
    """The film's revision when this reading was finished, which it is compared with."""
    swapped_first_boxes = models.JSONField(null=True)
    """Stands in for that revision's boxes once a flip has swapped black and white."""
    choices = models.JSONField(null=True)
    """The side that was taken for each pair. Not known for a reading that 0.1.0 settled."""
    settled_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    settled_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class ReadingRevision(models.Model):
    reading = models.ForeignKey(SecondReading, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    boxes = models.JSONField(default=list)
    is_read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "number"], name="reading_revisions_in_line")
        ]


class Invitation(models.Model):
    """A link that makes one person a member."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    secret_sha256 = models.CharField(max_length=64, unique=True)
    author = models.ForeignKey(USER, models.CASCADE)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]
