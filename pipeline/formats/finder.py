"""Finds the picture that a label file or a table row means."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.folders import clean_path
from pipeline.formats.dataset import SPLIT_NAMES
from pipeline.formats.places import Place, are_rivals, lies_along, place_of
from pipeline.text import fold

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".dcm", ".dicom", ".dcn"}
OTHER_PICTURE_SUFFIXES = {
    *(".jp2", ".j2k", ".jxl", ".webp", ".gif", ".pgm", ".ppm", ".pnm", ".heic", ".avif", ".raw"),
    *(".mp4", ".avi", ".mov", ".mkv", ".wmv"),
}
ROOT = PurePosixPath()
MAX_FOLDERS_COMPARED = 20
MAX_NAMESAKES_COMPARED = 30


def stem_of(path: PurePosixPath) -> str:
    """Drops only a picture's ending, so that `weld 3.1` stays whole."""
    suffix = path.suffix.lower()
    return (
        path.stem if suffix in PICTURE_SUFFIXES or suffix in OTHER_PICTURE_SUFFIXES else path.name
    )


def as_imported(path: PurePosixPath) -> PurePosixPath:
    """A film that is already in the project goes by /ID/PATH."""
    return PurePosixPath(*path.parts[2:]) if path.is_absolute() else path


def place_of_picture(path: PurePosixPath) -> Place:
    return place_of(as_imported(path).parent)


class Mention(NamedTuple):
    """A picture's name or path, as a file in the folder `near` gives it."""

    written: PurePosixPath
    near: PurePosixPath
    folder: PurePosixPath
    """The one that it leads to."""
    is_foreign: bool
    """True for a URL or another computer's path, whose folders need not be ours."""
    hint: str
    """A folder that decides between namesakes. If it is a split's, it also rules others out."""

    @classmethod
    def of(cls, text: str, near: PurePosixPath = ROOT, hint: str = "") -> "Mention":
        text = text.strip().replace("\\", "/")
        written = PurePosixPath(*clean_path(text).parts[-MAX_FOLDERS_COMPARED:])
        folder = clean_path(posixpath.normpath(f"{near}/{text}")).parent
        return cls(written, near, folder, bool(re.match(r"/|\w+:/", text)), hint)

    @property
    def stem(self) -> str:
        return fold(stem_of(self.written))


class AmbiguousError(InputError):
    def __init__(self, name: str, pictures: Sequence[PurePosixPath]) -> None:
        one, other = map(as_imported, pictures[:2])
        both = f"two films called {one}" if one == other else f"both {one} and {other}"
        super().__init__(f"{name} is ambiguous: it fits {both}.")
        self.pictures = pictures if len(pictures) <= MAX_NAMESAKES_COMPARED else []


class PictureFinder:
    """Endings may differ, as pictures often get converted after labelling."""

    def __init__(self, paths: Iterable[PurePosixPath]) -> None:
        self.places: set[Place] = set()
        self._in_folder: dict[tuple[str, str], list[PurePosixPath]] = defaultdict(list)
        self._at_place: dict[tuple[Place, str], list[PurePosixPath]] = defaultdict(list)
        self._below: dict[tuple[str, str], list[PurePosixPath]] = defaultdict(list)
        for path in paths:
            stem, place = fold(stem_of(path)), place_of_picture(path)
            self.places.add(place)
            self._in_folder[fold(as_imported(path).parent), stem].append(path)
            self._at_place[place, stem].append(path)
            for name in {"", *place}:
                self._below[name, stem].append(path)
        self._folders = {folder for folder, _ in self._in_folder}
        self.folder_names = {name for place in self.places for name in place}

    def holds_pictures(self, folder: PurePosixPath) -> bool:
        return fold(folder) in self._folders

    def namesakes(self, written: str) -> list[PurePosixPath]:
        return self._below.get(("", Mention.of(written).stem), [])

    def find(
        self, written: str, near: PurePosixPath = ROOT, hint: str = ""
    ) -> PurePosixPath | None:
        mention = Mention.of(written, near, hint)
        return self.at_own_path(mention) or self.elsewhere(mention)

    def in_folder(self, mention: Mention) -> PurePosixPath | None:
        return _only(self._in_folder.get((fold(mention.folder), mention.stem), []), mention)

    def at_own_path(self, mention: Mention) -> PurePosixPath | None:
        place = place_of(mention.folder)
        hinted = self._at_place.get((place + place_of(clean_path(mention.hint)), mention.stem))
        fitting = hinted or self._at_place.get((place, mention.stem), [])
        return self.in_folder(mention) or _only(fitting, mention)

    def elsewhere(self, mention: Mention) -> PurePosixPath | None:
        """The only picture of that name whose place none of the folders mentioned rules out."""
        near, written = place_of(mention.near), place_of(mention.written.parent)
        split = tuple(name for name in place_of(clean_path(mention.hint)) if name in SPLIT_NAMES)
        required = [[n for n in each if n in self.folder_names] for each in (near, written, split)]
        names = ["", *(name for each in required for name in each)]
        namesakes = min((self._below.get((name, mention.stem), []) for name in names), key=len)
        if len(namesakes) > MAX_NAMESAKES_COMPARED:
            raise AmbiguousError(mention.written.name, namesakes)

        def is_allowed(place: Place) -> bool:
            is_elsewhere = set(written) - set(place) and set(place) - {*near, *written}
            return (
                all(lies_along(each, place) for each in required)
                and not are_rivals(near + written, place)
                and (mention.is_foreign or not is_elsewhere)
            )

        return _only([path for path in namesakes if is_allowed(place_of_picture(path))], mention)


def _only(pictures: Sequence[PurePosixPath], mention: Mention) -> PurePosixPath | None:
    if len(pictures) < 2:
        return next(iter(pictures), None)
    fits = {path: _fit(path, mention) for path in pictures[:MAX_NAMESAKES_COMPARED]}
    best_fit = max(fits.values())
    best = [path for path, fit in fits.items() if fit == best_fit]
    if len(best) > 1 or len(pictures) > len(fits):
        raise AmbiguousError(mention.written.name, best if len(best) > 1 else pictures)
    return best[0]


def _fit(path: PurePosixPath, mention: Mention) -> tuple[bool, ...]:
    """Among pictures that all could be meant, the one that is spelt as written."""
    wanted = mention.written
    return (
        lies_along(place_of(clean_path(mention.hint)), place_of_picture(path)),
        f"/{fold(path.parent)}".endswith(f"/{fold(wanted.parent)}") and bool(wanted.parent.parts),
        path.name == wanted.name,
        fold(path.name) == fold(wanted.name),
        path.suffix.lower() not in OTHER_PICTURE_SUFFIXES,
        stem_of(path) == stem_of(wanted),
    )
