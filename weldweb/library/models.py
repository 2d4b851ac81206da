from django.db import models

from annotations.models import Project
from weldweb.accounts.models import User
from weldweb.library.stored_names import HASH_FIELDS, stored_name

STARTER = "starter"
MAX_NAME_LENGTH = 100


class Source(models.TextChoices):
    STARTER = "starter"
    RUN = "run"
    FILE = "file"


class SeenPolarity(models.TextChoices):
    FILM = "film"
    INVERTED = "inverted"
    AS_IN_FILE = "as_in_file"


class LibraryModel(models.Model):
    """One ONNX file that holds all it needs, known by its hash. Its files never change.

    Point to it with PROTECT: then removing it only takes it off the list, and its files stay.
    """

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    listed_as = models.TextField(null=True, unique=True)  # noqa: DJ001 - only NULL may repeat
    """The name as names are compared. None once the model is removed, which frees the name."""
    sha256 = models.CharField(max_length=64, unique=True)
    weights_sha256 = models.CharField(max_length=64, blank=True)
    """Of the PyTorch weights that training can start from. Blank if it has none."""
    memory_sha256 = models.CharField(max_length=64)
    size_bytes = models.PositiveBigIntegerField()

    source = models.CharField(max_length=10, choices=Source)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="shared_models")
    """Whose run it is. Only that project's members may be told."""
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    added_at = models.DateTimeField()

    # Copied from the file, so that listing opens none.
    class_names = models.JSONField()
    class_polarities = models.JSONField(default=dict)
    """Black or white, by the names of the classes of which that is known."""
    recipe = models.JSONField()
    scale = models.FloatField(null=True)
    """Films are resized by this and cut into tiles. None takes each film whole."""
    tile_px = models.PositiveIntegerField(null=True)
    mm_per_px = models.JSONField(null=True)
    """Of the finest and the coarsest films that it learnt from."""
    bead_crop = models.BooleanField()
    polarity = models.CharField(max_length=10, choices=SeenPolarity, default=SeenPolarity.FILM)
    """In which the network sees films."""
    pictures_known = models.BooleanField()
    """Whether it remembers every picture that it has seen."""
    trained_on = models.PositiveIntegerField()
    chosen_on = models.PositiveIntegerField()

    class Meta:
        ordering = ["listed_as", "id"]

    def file(self, suffix: str) -> tuple[str, str]:
        """The stored name and the hash of one of its files."""
        sha256 = getattr(self, HASH_FIELDS[suffix])
        return stored_name(self.sha256, sha256, suffix), sha256

    @property
    def is_listed(self) -> bool:
        return self.listed_as is not None

    @property
    def title(self) -> str:
        """Tells it from a later model of the same name, such as the next release's starter."""
        return self.name if self.is_listed else f"{self.name} ({self.sha256[:8]})"


class ClassMapping(models.Model):
    """What a project takes a model's classes for, once someone has said."""

    model = models.ForeignKey(LibraryModel, models.CASCADE, related_name="mappings")
    project = models.ForeignKey(Project, models.CASCADE, related_name="class_mappings")
    class_ids = models.JSONField()
    """For each of the model's classes, the id of the project's, or None to leave it out."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "project"], name="one_mapping")]
