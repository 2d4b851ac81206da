"""What the log calls a thing, and which of its fields it shows before and after a change."""

from operator import attrgetter
from typing import Any

from django.db.models import Model

from annotations.models import Project
from weldweb.audit.log import Change

NAMES = {
    "ApiToken": "token {0.name}",
    "DefectClass": "class {0.name}",
    "Film": "film {0.name}",
    "Inspection": "film {0.film.name}",
    "Job": "{0.kind} job {0.pk}",
    "LibraryModel": "model {0.name}",
    "Membership": "member {0.user.username}",
    "Project": "project {0.name}",
    "Promotion": "{0.name}",
    "ProposalSource": "source {0.name}",
    "Report": "report {0.number}",
    "SavedPreset": "preset {0.name}",
    "SecondReading": "film {0.film.name}",
    "Snapshot": "snapshot {0.number}",
    "User": "account {0.username}",
    "Verdict": "weld {0.weld_name}",
    "Weld": "weld {0.name}",
}
WATCHED = {
    "DefectClass": ["name", "polarity", "iso_number"],
    "Film": ["name", "weld", "mm_per_px", "polarity", "not_for_training"],
    "Membership": ["role"],
    "Project": ["name", "description", "blind_test_films"],
    "SavedPreset": ["name", "description", "preset", "overrides"],
    "Study": ["name", "notes"],
    "User": ["is_admin", "is_active"],
    "Weld": ["name", "columns"],
}


def name_of(row: Model) -> str:
    kind = type(row).__name__
    return NAMES.get(kind, kind.lower() + " {0.pk}").format(row)


def project_of(row: Model) -> Project | None:
    if isinstance(row, Project):
        return row
    return Project.objects.filter(pk=getattr(row, "project_id", 0)).first()


def changes_since(before: Model) -> dict[str, Any]:
    """`before` is the row as it was loaded earlier."""
    fields = WATCHED.get(type(before).__name__, [])
    after = type(before)._default_manager.filter(pk=before.pk).first() if fields else None
    pairs = {name: Change(*map(attrgetter(name), (before, after))) for name in fields if after}
    return {name: pair for name, pair in pairs.items() if pair.before != pair.after}
