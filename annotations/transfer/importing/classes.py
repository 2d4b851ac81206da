"""Gives imported classes their places among the project's."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from annotations.models import ClassPolarity, Project
from annotations.projects.classes import adopt_classes, displaced_classes
from annotations.transfer.importing.results import Options
from pipeline.errors import InputError
from pipeline.formats import Dataset, Note
from pipeline.formats.dataset import IGNORED, ClassDetails
from pipeline.text import fold

IN_WORDS = {"polarity": "polarity", "iso_number": "ISO number"}


class ImportedClasses(NamedTuple):
    ids: dict[str, int | None]
    """By imported name. It lacks those whose boxes are left out."""
    added: list[str]
    removed: list[str]
    withheld: list[str]
    """New classes that were not added, as only an owner may add any."""
    unused: list[Note]
    """Polarities and ISO numbers that the project's classes did not take."""


def import_classes(project: Project, dataset: Dataset, options: Options) -> ImportedClasses:
    """A preview changes nothing, and gives the classes that are new negative ids."""
    mapped = {fold(name): target for name, target in options.class_map.items()}
    targets = {name: to for name in dataset.classes if (to := mapped.get(fold(name), name))}
    wanted = {to: ClassDetails() for to in targets.values()}
    wanted |= {name: dataset.classes[name] for name, to in targets.items() if to == name}
    drawn = {shape.class_name for labels in dataset.labels.values() for shape in labels.shapes}
    needed = {fold(to) for name, to in targets.items() if name in drawn}
    is_mapped = any(targets.get(name) != name for name in dataset.classes)

    ids = {fold(each.name): each.pk for each in project.classes.all()}
    new = {fold(name): name for name in wanted if fold(name) not in ids}
    removed = displaced_classes(project, list(wanted), is_mapped=is_mapped)
    unused = list(_unused_details(project, wanted, options))
    if options.is_preview:
        ids |= {name: -number for number, name in enumerate(new, 1)}
    elif options.may_change_classes:
        ids = adopt_classes(project, wanted, is_mapped=is_mapped, needed=needed)
    elif lacking := [name for folded, name in new.items() if folded in needed]:
        raise InputError(
            f"Only an owner can add classes, and the project lacks {', '.join(lacking)}. "
            "Map the labels onto its classes, or ask an owner to confirm this import."
        )
    by_name: dict[str, int | None] = {IGNORED: None}
    by_name |= {name: ids[fold(to)] for name, to in targets.items() if fold(to) in ids}
    if options.may_change_classes:
        return ImportedClasses(by_name, list(new.values()), removed, [], unused)
    return ImportedClasses(by_name, [], [], list(new.values()), unused)


def _unused_details(
    project: Project, wanted: Mapping[str, ClassDetails], options: Options
) -> Iterator[Note]:
    stated = {fold(name): details for name, details in wanted.items()}
    for own in project.classes.all():
        for key, listed in stated.get(fold(own.name), {}).items():
            value = getattr(own, key)
            is_lacking = value in ("", ClassPolarity.UNKNOWN)
            if value != listed and not (is_lacking and options.may_change_classes):
                kept = f"{own.name} keeps {value}"
                reason = f"only an owner can change {own.name}" if is_lacking else kept
                message = f"Unused: the {IN_WORDS[key]} {listed}, as {reason}."
                yield Note(PurePosixPath(own.name), message)
