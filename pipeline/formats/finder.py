"""Finds the picture that a label file or a table row means."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.sources import clean_path, fold

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".dcm", ".dicom", ".dcn"}


def stem_of(path: PurePosixPath) -> str:
    """Drops only a picture's ending, so that `weld 3.1` stays whole."""
    return path.stem if path.suffix.lower() in PICTURE_SUFFIXES else path.name


class PictureFinder:
    """Matches by name, then by stem, as pictures often get converted after labelling."""

    def __init__(self, paths: Iterable[PurePosixPath]) -> None:
        self._by_name: dict[str, list[PurePosixPath]] = defaultdict(list)
        self._by_stem: dict[str, list[PurePosixPath]] = defaultdict(list)
        for path in paths:
            self._by_name[fold(path.name)].append(path)
            self._by_stem[fold(stem_of(path))].append(path)

    def find(self, written: str) -> PurePosixPath | None:
        """Raises if several pictures fit equally well."""
        wanted = clean_path(written.strip())
        candidates = self._by_name.get(fold(wanted.name)) or self._by_stem.get(
            fold(stem_of(wanted))
        )
        if not candidates:
            return None
        fits = {
            path: (_shared_folders(path, wanted), path.name == wanted.name) for path in candidates
        }
        best_fit = max(fits.values())
        best = [path for path, fit in fits.items() if fit == best_fit]
        if len(best) > 1:
            raise InputError(f"{written} is ambiguous: it fits both {best[0]} and {best[1]}.")
        return best[0]


def _shared_folders(first: PurePosixPath, second: PurePosixPath) -> int:
    """How many folders agree, counting outwards from the file."""
    count = 0
    for one, other in zip(first.parent.parts[::-1], second.parent.parts[::-1], strict=False):
        if fold(one) != fold(other):
            break
        count += 1
    return count
