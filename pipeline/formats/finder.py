"""Finds the picture that a label file or a table row means."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, FilmLabels
from pipeline.formats.sources import clean_path, fold

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".dcm", ".dicom", ".dcn"}


def stem_of(path: PurePosixPath) -> str:
    """Drops only a picture's ending, so that `weld 3.1` stays whole."""
    return path.stem if path.suffix.lower() in PICTURE_SUFFIXES else path.name


def entry_of_own_file(labels: FilmLabels, named_inside: str) -> Entry:
    """For formats with a file for each picture.

    The file's own name counts first, as the one inside goes stale when both are renamed or copied.
    """
    inside, own = clean_path(named_inside), labels.source.stem
    if fold(stem_of(inside)) == fold(own):
        return Entry(inside.name, labels=labels)
    return Entry(own, labels=labels, other_name=named_inside)


class PictureFinder:
    """Matches by name, then by stem, as pictures often get converted after labelling."""

    def __init__(self, paths: Iterable[PurePosixPath]) -> None:
        self._by_name: dict[str, list[PurePosixPath]] = defaultdict(list)
        self._by_stem: dict[str, list[PurePosixPath]] = defaultdict(list)
        self._by_folder_and_stem: dict[str, list[PurePosixPath]] = defaultdict(list)
        for path in paths:
            self._by_name[fold(path.name)].append(path)
            self._by_stem[fold(stem_of(path))].append(path)
            self._by_folder_and_stem[fold(path.parent / stem_of(path))].append(path)

    def find(self, written: str, near: PurePosixPath | None = None) -> PurePosixPath | None:
        """Among namesakes, the folders written decide, and then closeness to the folder `near`."""
        wanted, near = clean_path(written.strip()), near or PurePosixPath()
        candidates = (
            self._by_folder_and_stem.get(fold(near / wanted.parent / stem_of(wanted)))
            or self._by_name.get(fold(wanted.name))
            or self._by_stem.get(fold(stem_of(wanted)))
        )
        if not candidates:
            return None
        fits = {
            path: (
                _shared(path.parent.parts[::-1], wanted.parent.parts[::-1]),
                _shared(path.parent.parts, near.parts),
                _shared(path.parent.parts[::-1], near.parts[::-1]),
                path.name == wanted.name,
                fold(path.name) == fold(wanted.name),
                stem_of(path) == stem_of(wanted),
            )
            for path in candidates
        }
        best_fit = max(fits.values())
        best = [path for path, fit in fits.items() if fit == best_fit]
        if len(best) > 1:
            one, other = (path.name if path.is_absolute() else path for path in best[:2])
            raise InputError(f"{wanted.name} is ambiguous: it fits both {one} and {other}.")
        return best[0]


def _shared(first: Iterable[str], second: Iterable[str]) -> int:
    """How many folders agree before the first that doesn't."""
    count = 0
    for one, other in zip(first, second, strict=False):
        if fold(one) != fold(other):
            break
        count += 1
    return count
