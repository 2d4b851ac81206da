"""Taking snapshots."""

import gc
import hashlib
import json
from collections import Counter, defaultdict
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
from annotations.models.snapshots import members_of
from annotations.splits.assigning import (
    NO_SPLIT,
    Weld,
    assign_welds,
    follow_their_welds,
    keep_imported_splits,
    welds_of,
)
from annotations.splits.groups import Regrouping
from annotations.splits.lookalikes import find_lookalikes
from annotations.splits.merging_classes import Class, Merge, merge_in_words, merged_classes
from annotations.splits.warnings import (
    assistance_warnings,
    class_warnings,
    left_out_warnings,
    split_warnings,
)
from annotations.storage.bulk import insert_rows, update_column
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError

FROZEN_FIELDS = [frozen.name for frozen in FilmSettings._meta.fields]
ENTRY_FIELDS = [*FROZEN_FIELDS, "film_id", "revision_id"]
SPLITTING_FIELDS = ["weld", "group", "split", "imported_split", "assisted", "not_for_training"]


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


def take_snapshot(
    project: Project, *, keep_leaks: bool = False, merge: Merge | None = None
) -> Snapshot:
    return freeze(draft_snapshot(project), keep_leaks=keep_leaks, merge=merge)


@_without_collecting()
@transaction.atomic
def freeze(draft: Draft, *, keep_leaks: bool = False, merge: Merge | None = None) -> Snapshot:
    """Freezes the read films. If nothing has changed since a snapshot, returns that one.

    With `keep_leaks`, an imported split stands even where it parts the films of one weld.
    Welds are split by the project's own classes, so `merge` moves none.
    """
    project = draft.project
    draft.regrouping.apply()  # It locks the project.
    read = _as_grouped_now(project, draft.revisions)
    revisions = [revision for revision in read if not revision.film.not_for_training]
    if not read:
        raise InputError("No film is marked as read yet. Label some films and mark them as read.")
    if not revisions:
        raise InputError("Every read film is flagged “not for training”.")
    classes: list[Class] = [*map(dict, project.classes.values("id", "name", "polarity"))]
    class_ids = [entry["id"] for entry in classes]
    welds = welds_of(project, revisions)
    can_keep_leaks = any(len(weld.imported_splits) > 1 for weld in welds)
    leaks = keep_leaks and can_keep_leaks
    if leaks:
        keep_imported_splits(welds, class_ids)
        follow_their_welds(project, read)
    else:
        moved = assign_welds(welds, class_ids) + follow_their_welds(project, read)
        update_column(Film, "split", {film.pk: film.split for film in moved})
    left_out = Counter(r.film.split or NO_SPLIT for r in read if r.film.not_for_training)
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
    # Flagged films with no split were never in a study, and more of them need no new leaderboard.
    withdrawn = sorted(each for each in left_out.items() if each[0] != NO_SPLIT)
    splits = _summaries(welds, classes)
    snapshot = Snapshot(
        project=project,
        fingerprint=_fingerprint(classes, entries, *withdrawn),
        classes=classes,
        splits=splits,
        left_out=dict(left_out),
        leaks=leaks,
        repaired=can_keep_leaks and not leaks,
        warnings=split_warnings(welds, splits, leaks)
        + left_out_warnings(left_out)
        + assistance_warnings(project, len(flattering))
        + class_warnings(splits, [entry["name"] for entry in classes]),
    )
    return _stored(_merged(snapshot, merge, welds) if merge else snapshot, entries)


@transaction.atomic
def with_classes_merged(snapshot: Snapshot, merge: Merge | None) -> Snapshot:
    """The snapshot that has the same films, labels and split as this one, and merged classes."""
    if not merge:
        return snapshot
    if snapshot.merged_classes:
        raise InputError(
            f"Snapshot {snapshot.number} has merged classes already: {merge_in_words(snapshot)}."
        )
    lock_project(snapshot.project)
    welds: dict[str, Weld] = defaultdict(Weld)
    entries = []
    for entry in snapshot.films.select_related("revision").iterator():
        entries.append({name: getattr(entry, name) for name in ENTRY_FIELDS})
        entry.revision.film = Film(pk=entry.film_id, split=entry.split)
        welds[entry.group].revisions.append(_lightened(entry.revision))
    return _stored(_merged(snapshot, merge, list(welds.values())), entries)


def _merged(plain: Snapshot, merge: Merge, welds: Sequence[Weld]) -> Snapshot:
    """Unsaved."""
    counts = dict(zip(plain.class_ids, plain.splits[Split.TRAIN]["labels"], strict=True))
    classes = merged_classes(plain.classes, merge, counts)
    splits = _summaries(welds, classes)
    outdated = class_warnings(plain.splits, plain.class_names)
    members = [[each["name"], *(m["id"] for m in members_of(each))] for each in classes]
    return Snapshot(
        project=plain.project,
        fingerprint=_fingerprint(plain.fingerprint, members),
        classes=classes,
        splits=splits,
        left_out=plain.left_out,
        leaks=plain.leaks,
        repaired=plain.repaired,
        warnings=[warning for warning in plain.warnings if warning not in outdated]
        + class_warnings(splits, [each["name"] for each in classes]),
    )


def _fingerprint(*contents: object) -> str:
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def _stored(snapshot: Snapshot, entries: Sequence[dict[str, Any]]) -> Snapshot:
    earlier = snapshot.project.snapshots
    if same := earlier.filter(fingerprint=snapshot.fingerprint).first():
        return same
    if not any(snapshot.splits[Split.TRAIN]["labels"]):
        raise InputError(
            "The training films have no labelled defect, so there is nothing to learn."
        )
    snapshot.number = earlier.count() + 1
    snapshot.save()
    stored = (e | {"region": e["region"] and json.dumps(e["region"])} for e in entries)
    rows = ((snapshot.pk, *entry.values()) for entry in stored)
    insert_rows(SnapshotFilm, ["snapshot_id", *ENTRY_FIELDS], rows)
    return snapshot


def _as_grouped_now(project: Project, revisions: Sequence[LabelRevision]) -> list[LabelRevision]:
    """Since the draft, a film may have been regrouped, split, flagged, assisted or binned."""
    rows = films_of(project).order_by().values_list("pk", *SPLITTING_FIELDS)
    now = {row[0]: row[1:] for row in rows}
    kept = [revision for revision in revisions if revision.film_id in now]
    for revision in kept:
        vars(revision.film).update(zip(SPLITTING_FIELDS, now[revision.film_id], strict=True))
    return kept


def _summaries(welds: Sequence[Weld], classes: Sequence[Class]) -> dict[str, Any]:
    return {split: _summarise(welds, split, classes) for split in Split.values}


def _summarise(welds: Sequence[Weld], split: str, classes: Sequence[Class]) -> dict[str, Any]:
    parts = [Weld([r for r in weld.revisions if r.film.split == split]) for weld in welds]
    parts = [part for part in parts if part.revisions]
    member_ids = [[member["id"] for member in members_of(each)] for each in classes]
    rows = [part.label_counts for part in parts]
    labels = [[sum(row[id] for id in ids) for row in rows] for ids in member_ids]
    return {
        "films": sum(len(part.revisions) for part in parts),
        "welds": len(parts),
        "labels": [sum(counts) for counts in labels],
        "class_welds": [sum(map(bool, counts)) for counts in labels],
    }
