"""A YOLO dataset's data.yaml: its classes, and which pictures belong to which split."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import yaml

from pipeline.errors import InputError
from pipeline.formats.class_names import MAX_LIST_BYTES, checked_names
from pipeline.formats.dataset import SPLIT_NAMES, Dataset, LineError, Note, Split
from pipeline.formats.finder import PictureFinder
from pipeline.formats.sources import SourceFile, clean_path, fold


@dataclass(frozen=True)
class Manifest:
    path: PurePosixPath
    class_names: list[str]
    base: str
    places: dict[Split, list[str]]
    """Folders of pictures, or text files that list pictures."""


def read_manifest(file: SourceFile) -> Manifest | None:
    """None if the file is some other YAML."""
    try:
        # The base loader builds nothing but text, so a class called `no` or `010` keeps its name.
        content = yaml.load(file.text(MAX_LIST_BYTES), Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise LineError(line, f"It is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError("It is not valid YAML.") from error
    if not isinstance(content, dict):
        return None
    entries = {fold(key): value for key, value in content.items()}
    if "names" not in entries:
        return None
    places = {
        split: [place for place in _texts(entries[key], key) if place not in ("", "null", "~")]
        for key, split in SPLIT_NAMES.items()
        if key in entries
    }
    base = "".join(_texts(entries.get("path", ""), "path"))
    return Manifest(file.path, _class_names(entries["names"]), base, places)


def _texts(value: Any, key: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"`{key}` must be text or a list of texts.")
    return [item.strip() for item in items]


def _class_names(names: Any) -> list[str]:
    if isinstance(names, dict):
        if set(names) != {str(index) for index in range(len(names))}:
            raise InputError("`names` must number the classes from 0, without gaps.")
        names = [names[str(index)] for index in range(len(names))]
    if not isinstance(names, list):
        raise InputError("`names` must list the classes.")
    return checked_names(_texts(names, "names"))


def apply_manifest(dataset: Dataset, manifest: Manifest, texts: Mapping[str, SourceFile]) -> None:
    """Sets the splits, and drops the pictures below the manifest that it doesn't list."""
    governed = [path for path in dataset.pictures if path.is_relative_to(manifest.path.parent)]
    if not governed:
        return
    splits_of: dict[PurePosixPath, set[Split]] = {}
    for split, places in manifest.places.items():
        for place in places:
            pictures = _pictures_at(place, manifest, governed, texts)
            if not pictures:
                dataset.problems.append(Note(manifest.path, f"No pictures were found at {place}."))
            for picture in pictures:
                splits_of.setdefault(picture, set()).add(split)
    if not splits_of:
        return
    for picture in governed:
        if picture not in splits_of:
            del dataset.pictures[picture]
            dataset.skipped.append(Note(picture, f"{manifest.path.name} does not list it."))
        elif len(splits_of[picture]) == 1:
            # A picture listed twice, as when `val` repeats `train`, is dealt a split later.
            dataset.set_split(picture, splits_of[picture].pop())


def _pictures_at(
    place: str, manifest: Manifest, pictures: list[PurePosixPath], texts: Mapping[str, SourceFile]
) -> list[PurePosixPath]:
    # Paths are often those of another computer, so try ever shorter endings of them.
    parts = clean_path(f"{manifest.base}/{place}").parts
    endings = [parts[start:] for start in range(len(parts))]
    if not clean_path(place).parts:
        endings.append(())
    for ending in endings:
        target = manifest.path.parent.joinpath(*ending)
        if fold(target) in texts:
            return listed_pictures(texts[fold(target)], pictures)
        prefix = f"{fold(target)}/" if target.parts else ""
        if inside := [picture for picture in pictures if fold(picture).startswith(prefix)]:
            return inside
    return []


def listed_pictures(file: SourceFile, pictures: list[PurePosixPath]) -> list[PurePosixPath]:
    """Those that a text file names, one to a line."""
    listed = map(PictureFinder(pictures).find, file.text().splitlines())
    return [picture for picture in listed if picture]
