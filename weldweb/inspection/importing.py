"""Puts a weld list into the register, and takes it out again."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from annotations.labels.saving import lock_film
from annotations.models import Film, Project
from annotations.storage.bulk import update_column
from annotations.transfer.importing import Outcome, Result
from annotations.transfer.importing.results import Changes
from pipeline.errors import InputError
from pipeline.formats import Note
from pipeline.formats.weld_lists import ListedFilm, ListedWeld, WeldList
from pipeline.text import fold
from weldweb.inspection.filing import drop_empty, gather_films
from weldweb.inspection.films import record_details
from weldweb.inspection.models import Inspection, Weld, settings_of
from weldweb.inspection.register import add_headings, drop_unused_headings
from weldweb.inspection.shots import Shot, shot_of
from weldweb.inspection.standing import copy_states, lock_welds

ROWS_AT_ONCE = 500
MAX_POSITION_LENGTH = 60
PLACE = {"position", "shot"}


@dataclass
class Entered:
    results: list[Result] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    changes: dict[str, Any] = field(default_factory=dict)
    """By a weld's key, whether it `was_listed`, and its `cells` before and after."""


@transaction.atomic
def enter_list(project: Project, listed: WeldList, *, replace: bool, is_preview: bool) -> Entered:
    """Empty cells say nothing, and a cell that is filled in the register stays unless `replace`."""
    lock_welds(project.pk)
    settings, known = settings_of(project.pk), {weld.key: weld for weld in project.welds.all()}
    spelt = add_headings(settings, listed.headings)
    entered, new, changed = Entered(), list[Weld](), list[Weld]()
    for key, row in listed.welds.items():
        weld = known.get(key) or Weld(project=project, name=row.name, key=key)
        cells = {spelt[name]: cell for name, cell in row.cells.items()}
        pairs = {n: (weld.columns.get(n, ""), cell) for n, cell in cells.items()}
        differing = {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
        taken = {name: pair for name, pair in differing.items() if replace or not pair[0]}
        entered.results += _said_of(weld, row, differing, taken)
        if taken or not weld.is_listed:
            entered.changes[key] = {"was_listed": weld.is_listed, "cells": taken}
            weld.columns |= {name: after for name, (_, after) in taken.items()}
            weld.is_listed = True
            weld.index_words()
            (changed if weld.pk else new).append(weld)
    entered.counts = {"added": len(new), "changed": len(changed)}
    entered.counts["unchanged"] = len(listed.welds) - len(new) - len(changed)
    if not is_preview:
        settings.save()
        Weld.objects.bulk_create(new, ROWS_AT_ONCE)
        _save(project, changed)
        gather_films(project.pk, {weld.key for weld in new})
    return entered


def _save(project: Project, welds: list[Weld]) -> None:
    update_column(Weld, "columns", {weld.pk: json.dumps(weld.columns) for weld in welds})
    for name in ("words", "is_listed"):
        update_column(Weld, name, {weld.pk: getattr(weld, name) for weld in welds})
    copy_states({weld.pk for weld in welds} & set(project.verdicts.values_list("weld", flat=True)))


def _said_of(
    weld: Weld, row: ListedWeld, differing: Mapping[str, Any], taken: Mapping[str, Any]
) -> Iterator[Result]:
    if kept := [f"{n} {own}, not {new}" for n, (own, new) in differing.items() if n not in taken]:
        message = f"Weld {weld.name} keeps its {'; '.join(kept)}."
        yield Result(Outcome.CLASH, Note(row.path, message, row.line))
    if replaced := [f"{n} {new}, replacing {own}" for n, (own, new) in taken.items() if own]:
        message = f"Weld {weld.name}: {'; '.join(replaced)}."
        yield Result(Outcome.UPDATED, Note(row.path, message, row.line))


@transaction.atomic
def take_back(project: Project, changes: Mapping[str, Any]) -> None:
    """Cells that have been edited since stay, as do welds that have films."""
    lock_welds(project.pk)
    welds = [weld for weld in project.welds.all() if weld.key in changes]
    for weld in welds:
        for name, (before, after) in changes[weld.key]["cells"].items():
            if weld.columns.get(name) == after:
                weld.columns[name] = before
        weld.columns = {name: cell for name, cell in weld.columns.items() if cell}
        weld.is_listed = changes[weld.key]["was_listed"] or bool(weld.columns)
        weld.index_words()
    _save(project, welds)
    drop_empty(project.welds.all())
    settings = settings_of(project.pk)
    drop_unused_headings(settings, settings.columns)
    settings.save()


def place_films(
    project: Project, listed: WeldList, *, replace: bool, is_preview: bool
) -> Iterator[Result]:
    """Gives films the positions and shots that the list has for them."""
    for key, weld in listed.welds.items():
        rows = [row for row in weld.films if row.position or row.shot]
        if not rows:
            continue
        own = list(project.inspections.filter(weld__key=key).select_related("film"))
        for row in rows:
            try:
                yield from _place(row, own, replace, is_preview)
            except InputError as error:
                yield Result(Outcome.PROBLEM, Note(row.path, str(error), row.line))


def _place(
    row: ListedFilm, inspections: list[Inspection], replace: bool, is_preview: bool
) -> Iterator[Result]:
    path = PurePosixPath(fold(row.name).replace("\\", "/"))
    named = [each for each in inspections if path.name in _names_of(each.film)]
    if len(named) > 1:
        named = [each for each in named if fold(each.film.folder).endswith(str(path.parent))]
        if len(named) != 1:
            raise InputError(f"Several of the weld's films are called {row.name}.")
    if len(row.position) > MAX_POSITION_LENGTH:
        raise InputError(f"A position has at most {MAX_POSITION_LENGTH} characters.")
    listed = {"position": row.position, "shot": row.shot and str(Shot.named(row.shot))}
    for inspection in named:
        film, own = inspection.film, _place_of(inspection)
        differing = {name: new for name, new in listed.items() if new not in ("", own[name])}
        # What was signed is never changed unasked, even where it was blank.
        is_settled = any(own[name] not in ("", str(Shot())) for name in differing)
        if differing and not replace and (is_settled or film.verdicts.exists()):
            kept = "; ".join(f"{n} {own[n] or 'none'}, not {new}" for n, new in differing.items())
            yield Result(Outcome.CLASH, Note(row.path, f"{film.name} keeps its {kept}.", row.line))
        elif differing:
            if not is_preview:
                record_details(film, **differing)
            said = "; ".join(f"{name} {new}" for name, new in differing.items())
            note = Note(row.path, f"{film.name}: {said}.", row.line)
            changes = {name: (own[name], new) for name, new in differing.items()}
            yield Result(Outcome.UPDATED, note, film, changes=changes)


def _place_of(inspection: Inspection) -> dict[str, str]:
    return {"position": inspection.position, "shot": str(shot_of(inspection))}


@transaction.atomic
def undo_place(film: Film, changes: Changes) -> list[str]:
    """Takes back both or neither, as they say together what it replaces. Gives what stays."""
    lock_film(film)
    inspection = Inspection.objects.filter(film=film).first()
    if inspection is None:
        return []
    if any(_place_of(inspection)[name] != after for name, (_, after) in changes.items()):
        return sorted(changes)
    record_details(film, **{name: before for name, (before, _) in changes.items()})
    return []


def _names_of(film: Film) -> tuple[str, str]:
    return fold(film.name), fold(PurePosixPath(film.name).stem)
