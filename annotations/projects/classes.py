"""A project's classes of defect."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotations.models import ClassPolarity, DefectClass, Project
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.formats.dataset import IGNORED
from pipeline.text import fold

DEFAULT_CLASSES = {"black defect": ClassPolarity.BLACK, "white defect": ClassPolarity.WHITE}


def add_default_classes(project: Project) -> None:
    for name, polarity in DEFAULT_CLASSES.items():
        add_class(project, name=name, polarity=polarity)


def _locked_classes(project: Project) -> QuerySet[DefectClass]:
    """Reading them waits for any save that is using one for the first time."""
    lock_project(project)
    return DefectClass.objects.filter(project=project).select_for_update(no_key=True)


def _refuse_namesake(project_id: int, name: str, renaming: int | None = None) -> None:
    if name == IGNORED:
        raise InputError(f"{IGNORED} stands for ignored regions in exports. Choose another name.")
    others = DefectClass.objects.filter(project_id=project_id).exclude(pk=renaming or 0)
    if any(fold(other) == fold(name) for other in others.values_list("name", flat=True)):
        raise InputError(f"There is already a class called {name!r}.")


@transaction.atomic
def add_class(project: Project, *, name: str, **details: Any) -> DefectClass:
    lock_project(project)
    _refuse_namesake(project.pk, name)
    index = DefectClass.objects.filter(project=project).count()
    return DefectClass.objects.create(project=project, index=index, name=name, **details)


@transaction.atomic
def update_class(defect_class: DefectClass, **changes: Any) -> None:
    lock_project(defect_class.project)
    if "name" in changes:
        _refuse_namesake(defect_class.project_id, changes["name"], renaming=defect_class.pk)
    if "polarity" in changes:
        changes["polarity_measured"] = False
    DefectClass.objects.filter(pk=defect_class.pk).update(**changes)
    defect_class.refresh_from_db()


@transaction.atomic
def delete_class(defect_class: DefectClass) -> None:
    classes = _locked_classes(defect_class.project)
    current = classes.filter(pk=defect_class.pk).first()
    if current is None:
        return
    if classes.count() == 1:
        raise InputError("A project needs at least one class.")
    if current.used:
        raise InputError(f"Labels have used {current.name!r}, so it can only be renamed.")
    current.delete()
    classes.filter(index__gt=current.index).update(index=F("index") - 1)


def displaced_classes(project: Project, wanted: Sequence[str], *, is_mapped: bool) -> list[str]:
    """The starting classes that adopting these would remove."""
    names = {fold(name) for name in wanted}
    gives_way = _gives_way(project.classes.all(), wanted, is_mapped)
    return [name for name in DEFAULT_CLASSES if gives_way and name not in names]


def _gives_way(classes: QuerySet[DefectClass], wanted: Sequence[str], is_mapped: bool) -> bool:
    """Other classes replace the two starting ones while nobody has used or changed those."""
    untouched = [(name, polarity, "", False) for name, polarity in DEFAULT_CLASSES.items()]
    current = list(classes.values_list("name", "polarity", "iso_number", "used"))
    is_starting_set = list(wanted) == list(DEFAULT_CLASSES)[: len(wanted)]
    is_mapped_onto_them = is_mapped and any(fold(name) in DEFAULT_CLASSES for name in wanted)
    return current == untouched and not is_starting_set and not is_mapped_onto_them


@transaction.atomic
def adopt_classes(
    project: Project,
    wanted: Mapping[str, Mapping[str, Any]],
    *,
    is_mapped: bool,
    needed: Collection[str] = (),
) -> dict[str, int]:
    """Adds the classes that are new, and gives the id of every class by its folded name.

    Those that are there take the details that they lack. Labels are about to use the `needed`.
    """
    classes = _locked_classes(project)
    if _gives_way(classes, list(wanted), is_mapped):
        classes.delete()
    present = {fold(each.name): each for each in classes.all()}
    for name, details in wanted.items():
        if own := present.get(fold(name)):
            lacking = [key for key in details if getattr(own, key) in ("", ClassPolarity.UNKNOWN)]
            if lacking:
                update_class(own, **{key: details[key] for key in lacking})
        else:
            polarity = {"polarity": DEFAULT_CLASSES.get(fold(name), ClassPolarity.UNKNOWN)}
            present[fold(name)] = add_class(project, name=name, **{**polarity, **details})
    # Now, or an import that runs alongside would replace them before the first label is saved.
    classes.filter(name__in=DEFAULT_CLASSES.keys() & set(needed)).update(used=True)
    return {name: each.pk for name, each in present.items()}
