"""Mapping a library model's classes onto a project's."""

import re
from collections.abc import Sequence

from django.db import transaction

from annotations.models import DefectClass, Project
from annotations.projects.classes import DEFAULT_CLASSES
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.kinds import class_for, kinds_named
from pipeline.text import fold
from weldweb.library.models import LibraryModel


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", fold(name))


def class_id_for(kind: str, classes: Sequence[DefectClass]) -> int | None:
    index = class_for(kind, [each.name for each in classes], [each.iso_number for each in classes])
    return None if index is None else classes[index].pk


def _by_kind(name: str, classes: Sequence[DefectClass]) -> int | None:
    """None if the project tells apart what the name doesn't, as with two kinds of crack."""
    ids = {class_id_for(kind, classes) for kind in kinds_named(name)}
    return ids.pop() if len(ids) == 1 else None


def class_mapping(model: LibraryModel, project: Project) -> list[int | None]:
    """For each of the model's classes, the id of the project's, or None to leave it out.

    Until someone has said otherwise, classes go by name, by kind, or else by colour.
    """
    classes = list(project.classes.all())
    names = {each.pk: each.name for each in classes}
    if saved := model.mappings.filter(project=project).first():
        return [id if id in names else None for id in saved.class_ids]
    exact = {name: id for id, name in names.items()}
    loose = {_loosely(name): id for id, name in names.items()}
    colours = {colour.value: loose.get(name) for name, colour in DEFAULT_CLASSES.items()}
    return [
        exact.get(name)
        or loose.get(_loosely(name))
        or _by_kind(name, classes)
        or colours.get(model.class_polarities.get(name))
        for name in model.class_names
    ]


@transaction.atomic
def save_mapping(model: LibraryModel, project: Project, class_ids: Sequence[int | None]) -> None:
    if len(class_ids) != len(model.class_names):
        raise InputError(
            f"{model.title} has {len(model.class_names)} classes, and {len(class_ids)} are mapped."
        )
    lock_project(project)
    if not set(class_ids) <= {None, *project.classes.values_list("pk", flat=True)}:
        raise InputError("The project has no such class. It may have been deleted meanwhile.")
    model.mappings.update_or_create(project=project, defaults={"class_ids": list(class_ids)})
