from django.conf import settings
from django.db import models


class Project(models.Model):
    name = models.CharField(max_length=100)
    """Strangers may share one, since refusing it would tell them of each other's project."""
    description = models.TextField(blank=True, max_length=2000)
    simulated = models.BooleanField(default=False)
    blind_test_films = models.BooleanField(default=True)
    """Whether test films are labelled without models' proposals."""
    speck_mm = models.FloatField(default=0.5)
    """Round indications that are smaller need no decision."""
    created_at = models.DateTimeField(auto_now_add=True)
    binned_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["name"]


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    LABELLER = "labeller"
    REVIEWER = "reviewer"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_each")]


class ClassPolarity(models.TextChoices):
    """How a kind of defect looks in film polarity."""

    BLACK = "black"
    WHITE = "white"
    UNKNOWN = "unknown"


class DefectClass(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="classes")
    index = models.PositiveIntegerField()
    name = models.CharField(max_length=100)
    polarity = models.CharField(max_length=10, choices=ClassPolarity, default=ClassPolarity.UNKNOWN)
    polarity_measured = models.BooleanField(default=False)
    iso_number = models.CharField(max_length=10, blank=True)
    used = models.BooleanField(default=False)
    """Once a revision refers to a class, it can't be deleted."""

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_class_a_name")]
