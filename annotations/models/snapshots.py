from copy import copy

from django.db import models

from annotations.models.films import Film, FilmSettings, LabelRevision
from annotations.models.projects import Project


class Snapshot(models.Model):
    """A project's read films, labels, classes and split, frozen so that runs can be compared."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="snapshots")
    number = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    classes = models.JSONField()
    """The id, name and polarity of each class, in order."""
    splits = models.JSONField()
    """For each split, how many films, welds and labels of each class it has."""
    leaks = models.BooleanField(default=False)
    """An imported split was kept, on request, though it parts welds."""
    repaired = models.BooleanField(default=False)
    warnings = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="snapshots_in_line")
        ]

    @property
    def class_names(self) -> list[str]:
        return [defect_class["name"] for defect_class in self.classes]

    @property
    def class_polarities(self) -> list[str]:
        return [defect_class["polarity"] for defect_class in self.classes]

    @property
    def class_ids(self) -> list[int]:
        return [defect_class["id"] for defect_class in self.classes]


class SnapshotFilm(FilmSettings):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="films")
    film = models.ForeignKey(Film, models.PROTECT, related_name="snapshot_entries")
    revision = models.ForeignKey(LabelRevision, models.PROTECT)

    class Meta:
        ordering = ["name", "film_id"]
        constraints = [models.UniqueConstraint(fields=["snapshot", "film"], name="film_once")]
        indexes = [
            models.Index(name="entries_by_split", fields=["snapshot", "split", "name", "film"])
        ]

    @property
    def frozen_film(self) -> Film:
        """The film with the settings and the revision that it had then. Show it; never save it."""
        film = copy(self.film)
        for field in FilmSettings._meta.fields:
            setattr(film, field.name, getattr(self, field.name))
        film.revision, film.is_read = self.revision.number, self.revision.is_read
        return film
