"""Joins what label files say to the pictures that they mean."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, cast

from pipeline.errors import InputError
from pipeline.formats.class_names import MAX_CLASSES, checked_name
from pipeline.formats.dataset import (
    IGNORED,
    ClassDetails,
    Dataset,
    Entry,
    FilmLabels,
    LineError,
    Note,
    Sheet,
)
from pipeline.formats.finder import PictureFinder
from pipeline.formats.sources import fold

LEFT_OUT = "None of this film's labels were imported."


class Collector:
    def __init__(self, dataset: Dataset, known_films: Iterable[PurePosixPath]) -> None:
        self._dataset = dataset
        self._finders = [PictureFinder(dataset.pictures), PictureFinder(known_films)]
        self._spellings = {fold(name): name for name in dataset.classes}

    def find(self, name: str, near: PurePosixPath) -> PurePosixPath | None:
        """A picture that came along, or else a film that is already there."""
        return next((path for each in self._finders if (path := each.find(name, near))), None)

    def add_classes(self, classes: Mapping[str, ClassDetails]) -> None:
        for name, details in classes.items():
            self._dataset.classes.get(self._class_called(name), {}).update(details)

    def _class_called(self, written: str) -> str:
        name = checked_name(written)
        if name == IGNORED:
            return name
        if fold(name) not in self._spellings:
            if len(self._spellings) == MAX_CLASSES:
                raise InputError(f"There are more than {MAX_CLASSES:,} classes.")
            self._spellings[fold(name)] = name
            self._dataset.classes[name] = {}
        return self._spellings[fold(name)]

    def add(self, sheet: Sheet) -> None:
        self._dataset.problems += sheet.problems
        self._dataset.adjusted += sheet.adjusted
        for entry in sheet.entries:
            try:
                picture = self._picture_of(entry, sheet)
                self._add_details(picture, entry, sheet)
                if entry.fault:
                    raise entry.fault
                if entry.labels:
                    self._add_labels(picture, entry.labels, sheet)
            except InputError as error:
                note = Note.of(sheet.source, error, LEFT_OUT if entry.labels or entry.fault else "")
                if entry.fault and len(sheet.entries) > 1:
                    note = note._replace(message=f"{entry.picture_name}: {note.message}")
                self._dataset.problems.append(note._replace(line=note.line or entry.line))

    def _picture_of(self, entry: Entry, sheet: Sheet) -> PurePosixPath:
        for name in filter(None, (entry.picture_name, entry.other_name)):
            if picture := self.find(name, sheet.source.parent):
                return picture
        raise InputError(f"No film is called {entry.picture_name!r}.")

    def _add_details(self, picture: PurePosixPath, entry: Entry, sheet: Sheet) -> None:
        for key, value in entry.details.items():
            details = cast(dict[str, Any], self._dataset.details.setdefault(picture, {}))
            if fold(str(details.setdefault(key, value))) != fold(str(value)):
                message = f"{picture.name} is given the {key} {value}, but keeps {details[key]}."
                self._dataset.problems.append(Note(sheet.source, message, entry.line))

    def _add_labels(self, picture: PurePosixPath, labels: FilmLabels, sheet: Sheet) -> None:
        if first := self._dataset.labels.get(picture):
            # Datasets often ship the same labels in several formats.
            is_copy = sheet.format == "masks" or _class_counts(first) == _class_counts(labels)
            note = Note(
                sheet.source, f"The labels of {picture.name} were taken from {first.source}."
            )
            (self._dataset.skipped if is_copy else self._dataset.problems).append(note)
            return
        if sheet.classes:
            self.add_classes(sheet.classes)
            sheet.classes = {}
        shapes = []
        for shape in labels.shapes:
            try:
                shapes.append(shape._replace(class_name=self._class_called(shape.class_name)))
            except InputError as error:
                raise LineError(shape.line, str(error)) from error
        self._dataset.labels[picture] = replace(labels, shapes=shapes)
        if sheet.format not in self._dataset.formats:
            self._dataset.formats.append(sheet.format)


def _class_counts(labels: FilmLabels) -> Counter[str]:
    return Counter(fold(shape.class_name) for shape in labels.shapes)
