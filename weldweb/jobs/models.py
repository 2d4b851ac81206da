from django.db import models

from annotations.models import Project


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE_STATES = [JobState.QUEUED, JobState.RUNNING]


class Queue(models.TextChoices):
    SHORT = "short"
    TRAINING = "training"


class Job(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    kind = models.CharField(max_length=30)
    queue = models.CharField(max_length=10, choices=Queue)
    arguments = models.JSONField(default=dict)
    after = models.ForeignKey("self", models.PROTECT, null=True, related_name="followers")
    """The job that must succeed before this one starts."""
    command = models.UUIDField(null=True)
    """Set when a command runs the job itself, so that workers leave it alone."""

    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    """Counts claims. Only the holder of the latest may write."""
    worker = models.CharField(max_length=300, blank=True)
    crashes = models.PositiveIntegerField(default=0)
    """Interruptions since it last got further."""
    cancel_requested = models.BooleanField(default=False)
    progress = models.FloatField(default=0)
    message = models.CharField(max_length=300, blank=True)
    seconds_left = models.FloatField(null=True)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state"])]


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log_lines")
    text = models.TextField()

    class Meta:
        ordering = ["id"]


class Worker(models.Model):
    """A worker process, for as long as it keeps reporting in."""

    name = models.CharField(max_length=300, db_index=True)
    queue = models.CharField(max_length=10, choices=Queue)
    slots = models.PositiveSmallIntegerField()
    version = models.CharField(max_length=30)
    disk_free_bytes = models.PositiveBigIntegerField()
    devices = models.JSONField(default=dict)
    """What each detector would train on there. Empty until a training worker has looked."""
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["queue", "name"]
