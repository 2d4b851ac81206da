"""Taking snapshots."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db import transaction

from annotations.films import films_of
from annotations.labels import read_revisions
from annotations.models import (
    Film,
    FilmSettings,
    LabelRevision,
    Project,
    Snapshot,
    SnapshotFilm,
    Split,
)
from annotations.projects import lock_project
from annotations.splitting import deal
from pipeline.errors import InputError
from pipeline.formats.sources import fold

FROZEN_FIELDS = [frozen.name for frozen in FilmSettings._meta.fields]
SPLITS = list(Split)


@dataclass
class Weld:
    revisions: list[LabelRevision] = field(default_factory=list)
    earlier_splits: set[str] = field(default_factory=set)
    split: str = ""

    def contents(self, class_ids: Sequence[int]) -> list[int]:
        labels = Counter(box["class_id"] for revision in self.revisions for box in revision.boxes)
        return [len(self.revisions), *(labels[class_id] for class_id in class_ids)]


def weld_key(weld: str, file_sha256: str) -> str:
    """With no weld id, the frames of one file count as one weld."""
    return f"weld {fold(weld)}" if weld else f"file {file_sha256}"


@transaction.atomic
def take_snapshot(project: Project) -> Snapshot:
    """Freezes the read films. If nothing has changed since a snapshot, returns that one."""
    lock_project(project)
    revisions = list(read_revisions(project))
    if not revisions:
        raise InputError("No film is marked as read yet. Label some films and mark them as read.")
    classes = list(project.classes.values("id", "name", "polarity"))
    welds = _group_by_weld(project, revisions)
    contents = np.array([weld.contents([entry["id"] for entry in classes]) for weld in welds])
    _settle_splits(project, welds, contents)

    entries = [
        {name: getattr(revision.film, name) for name in FROZEN_FIELDS}
        | {"film_id": revision.film_id, "revision_id": revision.pk}
        for revision in revisions
    ]
    fingerprint = hashlib.sha256(json.dumps([classes, entries]).encode()).hexdigest()
    if same := project.snapshots.filter(fingerprint=fingerprint).first():
        return same
    splits = _summarise(welds, contents)
    if not any(splits[Split.TRAIN]["labels"]):
        raise InputError(
            "The training films have no labelled defect, so there is nothing to learn."
        )
    snapshot = project.snapshots.create(
        number=project.snapshots.count() + 1,
        fingerprint=fingerprint,
        classes=classes,
        splits=splits,
        warnings=_warnings(welds, splits, [entry["name"] for entry in classes]),
    )
    SnapshotFilm.objects.bulk_create(SnapshotFilm(snapshot=snapshot, **entry) for entry in entries)
    return snapshot


def _group_by_weld(project: Project, revisions: Sequence[LabelRevision]) -> list[Weld]:
    welds: dict[str, Weld] = defaultdict(Weld)
    for revision in revisions:
        welds[weld_key(revision.film.weld, revision.film.file_sha256)].revisions.append(revision)
    # Unread films count too: their weld's split was settled when they got theirs.
    placed = films_of(project).exclude(split="").values_list("weld", "file_sha256", "split")
    for weld, file_sha256, split in placed:
        if (key := weld_key(weld, file_sha256)) in welds:
            welds[key].earlier_splits.add(split)
    # By content, so that neither names nor the order of import steer the deal.
    return sorted(welds.values(), key=lambda weld: min(r.film.pixel_sha256 for r in weld.revisions))


def propose_splits(project: Project, revisions: Sequence[LabelRevision]) -> None:
    """Gives the films, unsaved, the splits that a snapshot would, if there are welds enough."""
    welds = _group_by_weld(project, revisions)
    if len(welds) >= len(SPLITS):
        class_ids = list(project.classes.values_list("pk", flat=True))
        _deal(project, welds, np.array([weld.contents(class_ids) for weld in welds]))


def _deal(project: Project, welds: Sequence[Weld], contents: Any) -> list[Film]:
    """Keeps each weld's split, and deals one to welds with none or several. Gives moved films."""
    fixed = [
        SPLITS.index(Split(*weld.earlier_splits)) if len(weld.earlier_splits) == 1 else None
        for weld in welds
    ]
    if len(set(fixed)) == 1 and not project.snapshots.exists():
        fixed = [None] * len(welds)  # Everything in one split is no split.
    if len(welds) < len(SPLITS) and None in fixed:
        raise InputError(
            f"The read films show {len(welds)} weld{'s' * (len(welds) > 1)}. "
            "Training, validation and testing each need one of their own, so read more films."
        )
    moved = []
    for weld, index in zip(welds, deal(contents, fixed), strict=True):
        weld.split = SPLITS[index].value
        for revision in weld.revisions:
            if revision.film.split != weld.split:
                revision.film.split = weld.split
                moved.append(revision.film)
    return moved


def _settle_splits(project: Project, welds: Sequence[Weld], contents: Any) -> None:
    Film.objects.bulk_update(_deal(project, welds, contents), ["split"], batch_size=500)
    for weld in welds:
        if len(weld.earlier_splits) > 1 and (weld_id := weld.revisions[0].film.weld):
            project.films.filter(weld__iexact=weld_id).update(split=weld.split)


def _summarise(welds: Sequence[Weld], contents: Any) -> dict[str, dict[str, Any]]:
    summary = {}
    for split in SPLITS:
        own = contents[[weld.split == split for weld in welds]]
        films, *labels = own.sum(axis=0).tolist()
        summary[split.value] = {"films": films, "welds": len(own), "labels": labels}
    return summary


def _warnings(
    welds: Sequence[Weld], splits: dict[str, dict[str, Any]], class_names: Sequence[str]
) -> list[str]:
    warnings = []
    if leaking := sum(len(weld.earlier_splits) > 1 for weld in welds):
        warnings.append(
            f"Films of one weld lay in different splits, which flatters scores. {leaking} of "
            f"{len(welds)} welds were dealt again, each to a single split."
        )
    if not splits[Split.VAL]["films"]:
        warnings.append("There are no validation films, so the last checkpoint is the one scored.")
    if not splits[Split.TEST]["films"]:
        warnings.append("There are no test films, so no score here is unbiased. Add more films.")
    for split, outcome in ((Split.TRAIN, "learnt"), (Split.TEST, "tested")):
        counts = zip(class_names, splits[split]["labels"], strict=True)
        if splits[split]["films"] and (absent := [name for name, count in counts if not count]):
            warnings.append(
                f"Can't be {outcome}, with no {split.label} label: {', '.join(absent)}."
            )
    return warnings
