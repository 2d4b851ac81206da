"""The lists that give names to YOLO's class numbers, and which label files each one speaks for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.class_names import checked_names
from pipeline.formats.dataset import SPLIT_NAMES, ClassDetails, LineError
from pipeline.formats.places import Place, place_of
from pipeline.formats.sources import SourceFile
from pipeline.text import fold

MAX_LIST_BYTES = 2**20
SETTINGS_FOLDERS = {"cfg", "config", "configs", "meta", "metadata"}


@dataclass
class ClassList:
    path: PurePosixPath
    classes: dict[str, ClassDetails] = field(default_factory=dict)
    """In the order of their numbers. Empty if the list can't be read."""
    only_counts: bool = False
    """True when it gives no names, so that the numbers stand in for them."""
    keypoint_values: int = 0
    places: set[Place] = field(default_factory=set)
    """Those of the pictures that it lists, if it lists any."""


def is_class_list(file: SourceFile) -> bool:
    is_named_so = re.fullmatch(r"_?class(es|[ _-]?names)\.txt", fold(file.path.name)) is not None
    return is_named_so or file.suffix in (".names", ".labels")


def read_class_list(file: SourceFile) -> ClassList:
    lines = file.text(MAX_LIST_BYTES).rstrip().splitlines()
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            raise LineError(
                number, "The line is empty, so the numbers of the later classes are unclear."
            )
    return ClassList(file.path, {name: {} for name in checked_names(lines)})


class Numbering:
    """What the class numbers in one folder's label files mean."""

    def __init__(self, lists: Sequence[ClassList]) -> None:
        naming = [each for each in lists if not each.only_counts] or lists
        self._names = {each.path: list(each.classes) for each in naming}
        self.is_missing = not lists
        self.has_names = any(not each.only_counts for each in lists)
        self.keypoint_values = max((each.keypoint_values for each in lists), default=0)

    def name_of(self, index: float) -> str:
        if self.is_missing:
            return f"{index:g}"
        found: dict[str, tuple[str, PurePosixPath]] = {}
        for path, names in self._names.items():
            if not names:
                raise InputError(f"Its classes are named in {path}, which can't be read.")
            if index.is_integer() and 0 <= index < len(names):
                found.setdefault(fold(names[int(index)]), (names[int(index)], path))
        if not found:
            raise InputError(f"Class index {index:g} has no name.")
        (name, path), *others = found.values()
        for other, other_path in others:
            raise InputError(
                f"Class {index:g} is {name!r} in {path}, but {other!r} in {other_path}."
            )
        return name


def _is_part(folder_name: str) -> bool:
    return set(place_of(PurePosixPath(folder_name))) <= set(SPLIT_NAMES)


class ClassLists:
    """A list speaks for the folder that holds it, and never for a neighbouring dataset."""

    def __init__(self, lists: Iterable[ClassList]) -> None:
        self._in: dict[PurePosixPath, list[ClassList]] = defaultdict(list)
        self._within: dict[PurePosixPath, list[ClassList]] = defaultdict(list)
        self._listing: dict[Place, list[ClassList]] = defaultdict(list)
        for each in lists:
            folder = each.path.parent
            self._in[folder].append(each)
            # A folder such as `images` or `train` is only a part of its dataset.
            while folder.parts and _is_part(folder.name):
                is_for_all = fold(folder.name) in SETTINGS_FOLDERS
                folder = folder.parent
                (self._in if is_for_all else self._within)[folder].append(each)
            for place in each.places:
                self._listing[place].append(each)

    def numbering(self, folder: PurePosixPath) -> Numbering:
        """By the lists that name the folder's pictures, and the nearest that name no pictures."""
        listing = self._listing.get(place_of(folder), [])
        for above in (folder, *folder.parents):
            is_part = all(map(_is_part, folder.relative_to(above).parts[:1]))
            if nearest := self._in.get(above) or (is_part and self._within.get(above)):
                others = [each for each in nearest if not (listing and each.places)]
                return Numbering(listing + others)
        return Numbering(listing)
