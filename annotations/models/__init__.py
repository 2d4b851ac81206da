from annotations.models.films import Film, FilmSettings, LabelRevision, Split, StoredBox
from annotations.models.projects import ClassPolarity, DefectClass, Membership, Project, Role
from annotations.models.snapshots import Snapshot, SnapshotFilm

__all__ = [
    "ClassPolarity",
    "DefectClass",
    "Film",
    "FilmSettings",
    "LabelRevision",
    "Membership",
    "Project",
    "Role",
    "Snapshot",
    "SnapshotFilm",
    "Split",
    "StoredBox",
]
