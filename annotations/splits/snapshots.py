"""Taking snapshots."""

import gc
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import transaction

from annotations.films.editing import films_of
from annotations.labels.saving import read_revisions
from annotations.models import (
    Film,
    FilmSettings,
    LabelRevision,
    Project,
    Snapshot,
    SnapshotFilm,
    Split,
)
from annotations.splits.assigning import Weld, assign_welds, keep_imported_splits, welds_of
from annotations.splits.groups import Regrouping
from annotations.splits.lookalikes import find_lookalikes
from annotations.storage.bulk import insert_rows, update_column
from pipeline.errors import InputError

FROZEN_FIELDS = [frozen.name for frozen in FilmSettings._meta.fields]
SPLITTING_FIELDS = ["weld", "group", "split", "imported_split", "assisted"]


class Draft(NamedTuple):
    """The slow part of a snapshot. Make it outside any transaction, so that saving carries on."""

    project: Project
    regrouping: Regrouping
    revisions: list[LabelRevision]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """In a large project, the collector would double the time, and stop all requests meanwhile."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_collecting()
def draft_snapshot(project: Project) -> Draft:
    find_lookalikes(project)  # An import that was stopped has not looked.
    # One query, so that each film's labels and polarity are of the same moment.
    revisions = read_revisions(project).defer("film__summary").iterator()
    lightened = [_lightened(revision) for revision in revisions]
    return Draft(project, Regrouping(project), lightened)


def _lightened(revision: LabelRevision) -> LabelRevision:
    """Lists of boxes and points would take most of a gigabyte in a large project."""
    _ = revision.class_counts  # It is kept.
    del revision.boxes
    if region := revision.film.region:
        revision.film.region = tuple(map(tuple, region))
    return revision


def snapshot_numbered(project: Project, number: int) -> Snapshot:
    if snapshot := project.snapshots.filter(number=number).first():
        return snapshot
    raise InputError(f"{project.name} has no snapshot {number}.")


def take_snapshot(project: Project, *, keep_leaks: bool = False) -> Snapshot:
    return freeze(draft_snapshot(project), keep_leaks=keep_leaks)


@_without_collecting()
@transaction.atomic
def freeze(draft: Draft, *, keep_leaks: bool = False) -> Snapshot:
    """Freezes the read films. If nothing has changed since a snapshot, returns that one.

    With `keep_leaks`, an imported split stands even where it parts the films of one weld.
    """
    project = draft.project
    draft.regrouping.apply()  # It locks the project.
    revisions = _as_grouped_now(project, draft.revisions)
    if not revisions:
        raise InputError("No film is marked as read yet. Label some films and mark them as read.")
    classes = list(project.classes.values("id", "name", "polarity"))
    class_ids = [entry["id"] for entry in classes]
    welds = welds_of(project, revisions)
    can_keep_leaks = any(len(weld.imported_splits) > 1 for weld in welds)
    leaks = keep_leaks and can_keep_leaks
    if leaks:
        keep_imported_splits(welds, class_ids)
    else:
        update_column(
            Film, "split", {film.pk: film.split for film in assign_welds(welds, class_ids)}
        )
    flattering = {r for r in revisions if r.film.assisted and r.film.split == Split.TEST}
    if project.blind_test_films:
        revisions = [revision for revision in revisions if revision not in flattering]
        for weld in welds:
            weld.revisions = [r for r in weld.revisions if r not in flattering]

    entries = [
        {name: getattr(revision.film, name) for name in FROZEN_FIELDS}
        | {"film_id": revision.film_id, "revision_id": revision.pk}
        for revision in revisions
    ]
    fingerprint = hashlib.sha256(json.dumps([classes, entries]).encode()).hexdigest()
    if same := project.snapshots.filter(fingerprint=fingerprint).first():
        return same
    splits = {split: _summarise(welds, split, class_ids) for split in Split.values}
    if not any(splits[Split.TRAIN]["labels"]):
        raise InputError(
            "The training films have no labelled defect, so there is nothing to learn."
        )
    snapshot = project.snapshots.create(
        number=project.snapshots.count() + 1,
        fingerprint=fingerprint,
        classes=classes,
        splits=splits,
        leaks=leaks,
        repaired=can_keep_leaks and not leaks,
        warnings=_split_warnings(welds, splits, leaks)
        + _assistance_warnings(project, len(flattering))
        + _class_warnings(splits, [entry["name"] for entry in classes]),
    )
    stored = (e | {"region": e["region"] and json.dumps(e["region"])} for e in entries)
    rows = ((snapshot.pk, *entry.values()) for entry in stored)
    insert_rows(SnapshotFilm, ["snapshot_id", *entries[0]], rows)
    return snapshot


def _as_grouped_now(project: Project, revisions: Sequence[LabelRevision]) -> list[LabelRevision]:
    """Since the draft, a film may have been regrouped, split, helped by a model or binned."""
    rows = films_of(project).order_by().values_list("pk", *SPLITTING_FIELDS)
    now = {row[0]: row[1:] for row in rows}
    kept = [revision for revision in revisions if revision.film_id in now]
    for revision in kept:
        vars(revision.film).update(zip(SPLITTING_FIELDS, now[revision.film_id], strict=True))
    return kept


def _summarise(welds: Sequence[Weld], split: str, class_ids: Sequence[int]) -> dict[str, Any]:
    parts = [Weld([r for r in weld.revisions if r.film.split == split]) for weld in welds]
    rows = [part.contents(class_ids) for part in parts if part.revisions]
    films, *labels = [[row[column] for row in rows] for column in range(1 + len(class_ids))]
    return {
        "films": sum(films),
        "welds": len(rows),
        "labels": [sum(counts) for counts in labels],
        "class_welds": [sum(map(bool, counts)) for counts in labels],
    }


def _split_warnings(welds: Sequence[Weld], splits: dict[str, Any], leaks: bool) -> list[str]:
    warnings = []
    if parted := sum(len(weld.imported_splits) > 1 for weld in welds):
        fate = "It is kept, as you asked." if leaks else "Each now lies in a single split."
        warnings.append(
            f"The imported split parts {parted} of {len(welds)} welds, or pictures that repeat "
            f"each other, which flatters scores. {fate}"
        )
    if inferred := sum(weld.is_inferred for weld in welds):
        warnings.append(
            f"{inferred} of {len(welds)} welds were put together from tags, names and likeness. "
            "Check them on the Welds page."
        )
    if not splits[Split.VAL]["films"]:
        warnings.append("There are no validation films, so the last checkpoint is the one scored.")
    if not splits[Split.TEST]["films"]:
        warnings.append("There are no test films. Add more films, or use cross-validation.")
    return warnings


def _assistance_warnings(project: Project, count: int) -> list[str]:
    fate = "They are left out." if project.blind_test_films else "They are kept, as you asked."
    fault = f"Test films that were labelled with a model's proposals flatter scores: {count} here."
    return [f"{fault} {fate}"] if count else []


def _class_warnings(splits: dict[str, Any], names: Sequence[str]) -> list[str]:
    warnings = []
    for split, outcome in ((Split.TRAIN, "learnt"), (Split.TEST, "tested")):
        absent = [
            name + " (one weld only)" * (sum(own["class_welds"][i] for own in splits.values()) == 1)
            for i, name in enumerate(names)
            if not splits[split]["labels"][i]
        ]
        if splits[split]["films"] and absent:
            warnings.append(
                f"Can't be {outcome}, with no {split.label} label: {', '.join(absent)}."
            )
    return warnings
