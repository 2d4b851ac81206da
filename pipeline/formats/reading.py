"""Sorts a heap of files into pictures, labels, weld lists and clutter."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.films import HEAD_BYTES, is_film
from pipeline.formats.dataset import SPLIT_NAMES, Dataset, Note
from pipeline.formats.finder import PICTURE_SUFFIXES, PictureFinder
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.welds import apply_weld_list, read_weld_list
from pipeline.formats.yolo import read_yolo

NO_WELD_COLUMNS = "No header with the columns `file` and `weld` was found."


def read_dataset(files: Sequence[SourceFile], weld_list: SourceFile | None = None) -> Dataset:
    """Reads everything but the pixels. A file at fault is noted and never sinks the others."""
    dataset = Dataset()
    others = _take_pictures(dataset, files)
    used = read_yolo(dataset, others)
    used |= _read_weld_lists(dataset, others, weld_list)
    if not dataset.splits:
        _split_by_folder(dataset)
    dataset.skipped += [
        Note(file.path, "It is neither a film nor the labels of one.")
        for file in others
        if file.path not in used
    ]
    return dataset


def _take_pictures(dataset: Dataset, files: Sequence[SourceFile]) -> list[SourceFile]:
    others = []
    for file in sorted(files, key=lambda file: file.path):
        try:
            if file.is_clutter:
                dataset.skipped.append(Note(file.path, "It is a hidden or system file."))
            elif is_film(file.head(HEAD_BYTES)):
                dataset.pictures[file.path] = file
            elif file.suffix in PICTURE_SUFFIXES:
                raise InputError("Its content is not PNG, JPEG, BMP, TIFF or DICOM.")
            else:
                others.append(file)
        except InputError as error:
            dataset.refused.append(Note.of(file.path, error))
    return others


def _read_weld_lists(
    dataset: Dataset, files: list[SourceFile], named: SourceFile | None
) -> set[PurePosixPath]:
    tables = [file for file in files if file.suffix in (".csv", ".tsv")]
    used = set()
    for table in [named] if named else tables:
        try:
            rows = read_weld_list(table)
            if rows is None and (named or fold(table.path.stem) == "welds"):
                raise InputError(NO_WELD_COLUMNS)
        except InputError as error:
            note = Note.of(table.path, error)
            if named:
                raise InputError(f"{note.place}: {note.message}") from error
            dataset.problems.append(note)
            rows = []
        if rows is not None:
            beside = [path for path in dataset.pictures if path.is_relative_to(table.path.parent)]
            apply_weld_list(dataset, table.path, rows, PictureFinder(beside or dataset.pictures))
            used.add(table.path)
    return used


def _split_by_folder(dataset: Dataset) -> None:
    """A lone folder called `test` is no split, but one beside `train` is."""
    splits = {
        path: SPLIT_NAMES[fold(folder)]
        for path in dataset.pictures
        for folder in path.parent.parts
        if fold(folder) in SPLIT_NAMES
    }
    if len(set(splits.values())) > 1:
        dataset.splits = splits
