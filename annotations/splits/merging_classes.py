"""Classes that a snapshot trains and scores as one. The labels keep their own."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.models import ClassPolarity, Snapshot
from annotations.models.snapshots import members_of
from pipeline.errors import InputError
from pipeline.formats.class_names import checked_name
from pipeline.formats.dataset import IGNORED
from pipeline.text import fold

Merge = Mapping[str, Sequence[str]]
"""For the name of each merged class, the names of the classes that it takes in."""
Class = dict[str, Any]

ALL_OTHERS = "*"


def merged_classes(
    classes: Sequence[Class], merge: Merge, training_labels: Mapping[int, int]
) -> list[Class]:
    """Each merged class stands where its first member stood.

    It takes the id of the class that its proposals become: the member that has its name, or else
    the one with the most training labels.
    """
    names = _merged_names(classes, merge)
    groups: dict[str, list[Class]] = {}
    for each in classes:
        groups.setdefault(names.get(each["id"]) or each["name"], []).append(each)
    for name in map(checked_name, merge):
        if len(groups.get(name, [])) < 2:
            raise InputError(f"To merge classes into {name!r}, name at least two.")

    def as_one(name: str, members: list[Class]) -> Class:
        usual = max(
            members, key=lambda m: (fold(m["name"]) == fold(name), training_labels.get(m["id"], 0))
        )
        is_alike = all(each["polarity"] == usual["polarity"] for each in members)
        polarity = usual["polarity"] if is_alike else ClassPolarity.UNKNOWN.value
        return {"id": usual["id"], "name": name, "polarity": polarity, "members": members}

    return [as_one(name, own) if len(own) > 1 else own[0] for name, own in groups.items()]


def _merged_names(classes: Sequence[Class], merge: Merge) -> dict[int, str]:
    """By id, what each class that is merged goes into."""
    ids = {fold(each["name"]): each["id"] for each in classes}
    names: dict[int, str] = {}
    catch_alls = set()
    if len({fold(checked_name(name)) for name in merge} - {IGNORED}) < len(merge):
        raise InputError(f"Merged classes need different names, and none can be {IGNORED!r}.")
    for written, members in merge.items():
        name = checked_name(written)
        # A class that already has the name belongs to it, or two classes would be called alike.
        for member in [*map(checked_name, members), *[name] * (fold(name) in ids)]:
            if fold(member) in ids:
                if (other := names.setdefault(ids[fold(member)], name)) != name:
                    raise InputError(f"{member!r} can't go into both {other!r} and {name!r}.")
            elif member == ALL_OTHERS:
                catch_alls.add(name)
            else:
                known = ", ".join(each["name"] for each in classes)
                raise InputError(f"There is no class {member!r} to merge. Choose from: {known}.")
    if len(catch_alls) > 1:
        raise InputError(f"Only one merged class can take all the others, with {ALL_OTHERS}.")
    return {id: name for name in catch_alls for id in ids.values()} | names


def merge_like(snapshot: Snapshot) -> Merge:
    """What merges the project's classes as the snapshot did, though some were renamed since.

    If it merged all into one, that takes in newer classes too.
    """
    names = dict(snapshot.project.classes.values_list("pk", "name"))
    merge = {
        each["name"]: (
            [names[member["id"]] for member in each["members"] if member["id"] in names]
            if len(snapshot.classes) > 1
            else list(names.values())
        )
        for each in snapshot.merged_classes
    }
    return {name: members for name, members in merge.items() if len(members) > 1}


def indexes_between(trained_on: Snapshot, scored_on: Snapshot) -> dict[int, int]:
    """For each class of a model, the class that its calls count as on another snapshot.

    A class that the other snapshot lacks is left out.
    """
    indexes, theirs = {}, scored_on.class_indexes
    for index, each in enumerate(trained_on.classes):
        targets = {theirs[member["id"]] for member in members_of(each) if member["id"] in theirs}
        if len(targets) > 1:
            raise InputError(
                f"The model merges classes as {each['name']!r} that snapshot {scored_on.number} "
                "keeps apart, so it can't be scored there."
            )
        if targets:
            indexes[index] = targets.pop()
    return indexes


def merge_in_words(snapshot: Snapshot) -> str:
    """Such as "crack (longitudinal, transverse)". Empty if nothing is merged."""
    return "; ".join(
        f"{each['name']} ({', '.join(member['name'] for member in each['members'])})"
        for each in snapshot.merged_classes
    )
