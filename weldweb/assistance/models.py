from django.db import models

from annotations.models import Film, Project
from pipeline.boxes import Box, Detection
from weldweb.accounts.models import User
from weldweb.experiments.models import Run

PROPOSAL_PREFIX = "proposal-"


class Promotion(models.Model):
    """A run that the team has chosen to use, and how. Only `retired_at` ever changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="promotions")
    run = models.ForeignKey(Run, models.PROTECT, related_name="promotions")
    """It holds the recipe's parameters, the settings and the classes, which never change."""
    weights_sha256 = models.CharField(max_length=64)
    detection_rate = models.FloatField()
    threshold = models.FloatField()
    """Inspection shows every detection from this score up."""
    labelling_threshold = models.FloatField()
    """Where proposals for labelling start."""
    validation = models.JSONField()
    test = models.JSONField()
    caveats = models.JSONField()
    author = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(retired_at=None), name="one_model_in_use"
            )
        ]


class Search(models.Model):
    """What a model found on a film. It is kept for good, as labels point back to it."""

    film = models.ForeignKey(Film, models.PROTECT, related_name="searches")
    promotion = models.ForeignKey(Promotion, models.PROTECT, null=True, related_name="searches")
    """None for the candidates that need no training. Their classes are black and white."""
    picture = models.CharField(max_length=32)
    """Names the pixels that were searched, which change with the film's polarity."""
    rows = models.JSONField()
    """Best first. Each is x, y, width, height, the index of the class, and score."""
    doubt = models.FloatField()
    indication_count = models.PositiveIntegerField()
    """How many rows reach the promotion's threshold."""
    top_score = models.FloatField()

    class Meta:
        ordering = ["id"]

    @property
    def detections(self) -> dict[str, Detection]:
        """By the id that each keeps when it becomes a label."""
        return {
            f"{PROPOSAL_PREFIX}{self.pk}-{number}": Detection(Box(*box), class_index, score)
            for number, (*box, class_index, score) in enumerate(self.rows)
        }


class Rejection(models.Model):
    """A proposal that a person turned down. Later models don't propose that box again."""

    film = models.ForeignKey(Film, models.PROTECT, related_name="rejections")
    proposal_id = models.CharField(max_length=40)
    box = models.JSONField()
    author = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["film", "proposal_id"], name="rejected_once")
        ]
