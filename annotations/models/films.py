from typing import TypedDict

from django.conf import settings
from django.db import models

from annotations.models.projects import DefectClass, Project
from pipeline.films import Region, Window


class Split(models.TextChoices):
    TRAIN = "train", "training"
    VAL = "val", "validation"
    TEST = "test", "test"


class FilmState(models.TextChoices):
    UNREAD = "unread"
    READ = "read"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    SENT_BACK = "sent_back"
    WITHDRAWN = "withdrawn"
    """Approved, and then changed."""


class FilmPolarity(models.TextChoices):
    FILM = "film"
    INVERTED = "inverted"


class FilmSettings(models.Model):
    """All that can change about a film, and so all that a snapshot must copy."""

    name = models.CharField(max_length=255)
    polarity = models.CharField(max_length=10, choices=FilmPolarity)
    window_low = models.PositiveIntegerField()
    window_high = models.PositiveIntegerField()
    mm_per_px = models.FloatField(null=True, blank=True)
    region = models.JSONField(null=True, blank=True)
    weld = models.CharField(max_length=200, blank=True)
    group = models.CharField(max_length=230, blank=True)
    """Names the films that stay in one split: the weld's, and any that repeat their pictures."""
    split = models.CharField(max_length=5, choices=Split, blank=True)

    class Meta:
        abstract = True

    @property
    def window(self) -> Window:
        return Window(self.window_low, self.window_high)

    @property
    def weld_region(self) -> Region | None:
        return Region(tuple((x, y) for x, y in self.region)) if self.region else None

    @weld_region.setter
    def weld_region(self, region: Region | None) -> None:
        self.region = [list(point) for point in region.points] if region else None


class Film(FilmSettings):
    """One frame of a stored file, in one project."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="films")
    file_sha256 = models.CharField(max_length=64)
    file_name = models.CharField(max_length=255)
    frame = models.PositiveIntegerField(default=0)
    pixel_sha256 = models.CharField(max_length=64)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    bit_depth = models.PositiveSmallIntegerField()
    polarity_source = models.CharField(max_length=20)
    scale_source = models.CharField(max_length=100, blank=True)
    component_id = models.CharField(max_length=200, blank=True)
    thickness_mm = models.FloatField(null=True, blank=True)
    region_edited = models.BooleanField(default=False)
    imported_split = models.CharField(max_length=5, choices=Split, blank=True)
    summary = models.BinaryField()
    """What its picture is compared with others by."""
    compared = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=FilmState, default=FilmState.UNREAD)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    binned_at = models.DateTimeField(null=True, blank=True)
    assisted = models.BooleanField(default=False)
    """Someone has seen a model's proposals on it, so it can't test a model."""
    held_back = models.BooleanField(default=False)
    """It was made a test film ahead of any snapshot, so that it would be read unaided."""
    teaching_value = models.FloatField(default=0)
    """How much labelling it would teach the model that last searched it."""

    # Copied from the newest revision, so that lists need no join.
    revision = models.PositiveIntegerField(default=0)
    is_read = models.BooleanField(default=False)
    label_count = models.PositiveIntegerField(default=0)
    outside_count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "pixel_sha256"], name="one_film_a_picture")
        ]
        indexes = [
            models.Index(fields=["project", "name", "id"]),
            models.Index(fields=["project", "file_sha256"]),
        ]


class StoredBox(TypedDict):
    id: str
    class_id: int | None
    """None marks a region that training and scoring ignore."""
    x: float
    y: float
    width: float
    height: float
    uncertain: bool


class LabelRevision(models.Model):
    """All of a film's labels at one moment. Revisions are only ever added."""

    class Source(models.TextChoices):
        EDITOR = "editor"
        IMPORT = "import"
        POLARITY = "polarity"
        RESTORE = "restore"
        SETTLEMENT = "settlement"
        SIMULATOR = "simulator"

    film = models.ForeignKey(Film, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    boxes = models.JSONField(default=list)
    is_read = models.BooleanField(default=False)
    source = models.CharField(max_length=20, choices=Source)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "number"], name="revisions_in_line")]


class LabelOrigin(models.Model):
    """The revision in which a box first appeared."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="origins")
    box_id = models.CharField(max_length=40)
    revision = models.ForeignKey(LabelRevision, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "box_id"], name="one_origin_a_box")]


class CurrentBox(models.Model):
    """A defect in a film's newest revision, copied here so that boxes can be searched."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="boxes")
    box_id = models.CharField(max_length=40)
    defect_class = models.ForeignKey(DefectClass, models.PROTECT, related_name="boxes")
    x = models.FloatField()
    y = models.FloatField()
    width = models.FloatField()
    height = models.FloatField()
    uncertain = models.BooleanField()


class Lookalike(models.Model):
    """Two films that show nearly the same picture."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    other = models.ForeignKey(Film, models.CASCADE, related_name="+")
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "other"], name="linked_once")]
