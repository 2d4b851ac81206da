"""YOLO labels: a text file for each picture, with a line for each box."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import Dataset, FilmLabels, LineError, Note, Shape
from pipeline.formats.finder import stem_of
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.yolo_manifest import (
    MAX_MANIFEST_BYTES,
    apply_manifest,
    checked_class_names,
    read_manifest,
)

MAX_LABEL_FILE_BYTES = 8 * 2**20
PICTURE_FOLDERS = {"images", "jpegimages"}
LEFT_OUT = "None of this file's labels were imported."
# Boxes may overhang a little. Larger numbers are pixels or percentages.
MAX_FRACTION = 1.5


def read_yolo(dataset: Dataset, files: list[SourceFile]) -> set[PurePosixPath]:
    """Adds classes, splits and labels to the dataset. Returns the files that it dealt with."""
    texts = {fold(file.path): file for file in files if file.suffix == ".txt"}
    names_by_folder, used = _read_class_lists(dataset, files, texts)
    for label_file, pictures in _pair_up(dataset, texts).items():
        if label_file.path in used:
            continue
        used.add(label_file.path)
        try:
            if len(pictures) > 1:
                raise InputError(f"It is ambiguous: it fits both {pictures[0]} and {pictures[1]}.")
            names = _nearest_names(names_by_folder, label_file.path)
            shapes = parse_labels(label_file.text(MAX_LABEL_FILE_BYTES), names)
            dataset.labels[pictures[0]] = FilmLabels(label_file.path, shapes, are_fractions=True)
        except InputError as error:
            dataset.problems.append(Note.of(label_file.path, error, LEFT_OUT))
    return used


def _read_class_lists(
    dataset: Dataset, files: list[SourceFile], texts: Mapping[str, SourceFile]
) -> tuple[dict[PurePosixPath, list[str]], set[PurePosixPath]]:
    """The class names that hold in each folder. A folder's first manifest governs it."""
    manifests = [file for file in files if file.suffix in (".yaml", ".yml")]
    manifests.sort(key=lambda file: fold(file.path.stem) != "data")
    name_lists = [
        file for file in files if file.suffix == ".names" or fold(file.path.name) == "classes.txt"
    ]
    names_by_folder: dict[PurePosixPath, list[str]] = {}
    governed: set[PurePosixPath] = set()
    used = set()
    for file in manifests + name_lists:
        folder = file.path.parent
        if folder in governed or (file in name_lists and governed & set(file.path.parents)):
            continue
        try:
            if file in name_lists:
                lines = file.text(MAX_MANIFEST_BYTES).splitlines()
                names = checked_class_names([line.strip() for line in lines if line.strip()])
            elif manifest := read_manifest(file):
                apply_manifest(dataset, manifest, texts)
                names = manifest.class_names
                governed.add(folder)
            else:
                continue
        except InputError as error:
            dataset.problems.append(Note.of(file.path, error))
        else:
            names_by_folder[folder] = names
            dataset.add_classes(names)
        used.add(file.path)
    return names_by_folder, used


def _pair_up(
    dataset: Dataset, texts: Mapping[str, SourceFile]
) -> dict[SourceFile, list[PurePosixPath]]:
    pictures_of = defaultdict(list)
    for picture in dataset.pictures:
        places = [
            folder / name
            for name in (f"{picture.name}.txt", f"{stem_of(picture)}.txt")
            for folder in _label_folders(picture.parent)
        ]
        if label_file := next((texts[fold(p)] for p in places if fold(p) in texts), None):
            pictures_of[label_file].append(picture)
    return pictures_of


def _label_folders(folder: PurePosixPath) -> list[PurePosixPath]:
    parts = folder.parts
    mirrored = [
        PurePosixPath(*parts[:index], "labels", *parts[index + 1 :])
        for index in reversed(range(len(parts)))
        if fold(parts[index]) in PICTURE_FOLDERS
    ]
    return [*mirrored, folder, folder / "labels"]


def _nearest_names(
    names_by_folder: dict[PurePosixPath, list[str]], label_path: PurePosixPath
) -> list[str]:
    for folder in label_path.parents:
        if folder in names_by_folder:
            return names_by_folder[folder]
    return next(iter(names_by_folder.values())) if len(names_by_folder) == 1 else []


def parse_labels(text: str, class_names: list[str]) -> list[Shape]:
    """Boxes in fractions of the picture's size."""
    return [
        _parse_line(line, number, class_names)
        for number, line in enumerate(text.splitlines(), start=1)
        if line.strip() and not line.lstrip().startswith("#")
    ]


def _parse_line(line: str, number: int, class_names: list[str]) -> Shape:
    try:
        # Spaces part the numbers, so a comma inside one is a decimal comma.
        index, *values = (float(word.strip(",").replace(",", ".")) for word in line.split())
    except ValueError:
        raise LineError(number, "Expected a class index and numbers, parted by spaces.") from None
    is_outline = len(values) >= 6 and len(values) % 2 == 0
    if len(values) != 4 and not is_outline:
        raise LineError(number, f"Expected 4 numbers after the class index, not {len(values)}.")
    if not index.is_integer() or not 0 <= index < len(class_names):
        remedy = "" if class_names else " Add a data.yaml or classes.txt that names the classes."
        raise LineError(number, f"Class index {index:g} has no name.{remedy}")
    if not all(math.isfinite(value) and abs(value) <= MAX_FRACTION for value in values):
        raise LineError(number, "Coordinates must be fractions of the picture's size, 0 to 1.")
    if is_outline:
        box = Box.around(zip(values[::2], values[1::2], strict=True))
    else:
        x, y, width, height = values
        box = Box(x - width / 2, y - height / 2, width, height)
    return Shape(class_names[int(index)], box, number, from_outline=is_outline)
