"""Finds the picture that a label file or a table row means."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.places import Place, are_rivals, lies_along, place_of
from pipeline.formats.sources import clean_path, fold

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".dcm", ".dicom", ".dcn"}
ROOT = PurePosixPath()
MAX_FOLDERS_COMPARED = 20


def stem_of(path: PurePosixPath) -> str:
    """Drops only a picture's ending, so that `weld 3.1` stays whole."""
    return path.stem if path.suffix.lower() in PICTURE_SUFFIXES else path.name


def as_imported(path: PurePosixPath) -> PurePosixPath:
    """A film that is already in the project goes by /ID/PATH."""
    return PurePosixPath(*path.parts[2:]) if path.is_absolute() else path


def place_of_picture(path: PurePosixPath) -> Place:
    return place_of(as_imported(path).parent)


class AmbiguousError(InputError):
    def __init__(self, name: str, pictures: Sequence[PurePosixPath]) -> None:
        one, other = map(as_imported, pictures[:2])
        both = f"two films called {one}" if one == other else f"both {one} and {other}"
        super().__init__(f"{name} is ambiguous: it fits {both}.")
        self.pictures = pictures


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
        self._folder_names = {name for place in self.places for name in place}

    def namesakes(self, written: str) -> list[PurePosixPath]:
        return self._below.get(("", fold(stem_of(clean_path(written.strip())))), [])

    def find(
        self, written: str, near: PurePosixPath = ROOT, hint: str = ""
    ) -> PurePosixPath | None:
        """The picture at the path written, taken from the folder `near`, or else the only one of
        that name that lies where all the folders mentioned allow. `hint` mentions one more.
        """
        written = written.strip().replace("\\", "/")
        wanted = clean_path(written)
        folder = clean_path(posixpath.normpath(f"{near}/{written}")).parent
        stem, hinted = fold(stem_of(wanted)), place_of(clean_path(hint))
        mentioned = [place_of(near), place_of(wanted.parent)[-MAX_FOLDERS_COMPARED:], hinted]
        fitting = (
            self._in_folder.get((fold(folder), stem))
            or self._at_place.get((place_of(folder) + self._in_use(hinted), stem))
            or self._allowed(stem, mentioned)
        )
        fits = {path: _fit(path, wanted) for path in fitting}
        best_fit = max(fits.values(), default=None)
        best = [path for path, fit in fits.items() if fit == best_fit]
        if len(best) > 1:
            raise AmbiguousError(wanted.name, best)
        return best[0] if best else None

    def _in_use(self, names: Place) -> Place:
        return tuple(name for name in names if name in self._folder_names)

    def _allowed(self, stem: str, mentioned: list[Place]) -> list[PurePosixPath]:
        """Folders that hold no picture here are another computer's, and rule out only rivals."""
        required = [self._in_use(each) for each in mentioned]
        names = ["", *(name for each in required for name in each)]
        namesakes = min((self._below.get((name, stem), []) for name in names), key=len)
        everything = sum(mentioned, ())
        return [
            path
            for path in namesakes
            if all(lies_along(each, place_of_picture(path)) for each in required)
            and not are_rivals(everything, place_of_picture(path))
        ]


def _fit(path: PurePosixPath, wanted: PurePosixPath) -> tuple[bool, ...]:
    """Among pictures that all could be meant, the one that is spelt as written."""
    return (
        f"/{fold(path.parent)}".endswith(f"/{fold(wanted.parent)}") and bool(wanted.parent.parts),
        path.name == wanted.name,
        fold(path.name) == fold(wanted.name),
        stem_of(path) == stem_of(wanted),
    )
