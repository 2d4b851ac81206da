"""Decides which film an entry of a label file is about, and refuses where that is in doubt."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, Sheet
from pipeline.formats.finder import PictureFinder, as_imported, place_of_picture
from pipeline.formats.places import lies_along, place_of


class Matcher:
    def __init__(
        self, came_along: PictureFinder, known: PictureFinder, sheets: Iterable[Sheet]
    ) -> None:
        self._came_along = came_along
        self._known = known
        self._labelled = {
            (place_of(sheet.near), sheet.format)
            for sheet in sheets
            if any(entry.has_labels for entry in sheet.entries)
        }
        self._above_pictures = {
            place[:depth] for place in came_along.places for depth in range(len(place) + 1)
        }

    def picture_of(self, entry: Entry, sheet: Sheet) -> PurePosixPath:
        """A picture that came along, or else a film that is already in the project."""
        if entry.picture:
            return entry.picture
        names = [name for name in (entry.picture_name, entry.other_name) if name]
        for finder in (self._came_along, self._known):
            for name in names:
                picture = finder.find(name, sheet.near, entry.folder_hint)
                if picture and not (entry.has_labels and self._is_foreign(picture, entry, sheet)):
                    return picture
        raise InputError(self._why_none(names))

    def rival_of(self, picture: PurePosixPath, entry: Entry, sheet: Sheet) -> PurePosixPath | None:
        """Another picture that the entry names as well."""
        if not (entry.is_own_file and entry.other_name):
            return None
        finder = self._known if picture.is_absolute() else self._came_along
        other = finder.find(entry.other_name, sheet.near)
        return other if other != picture else None

    def _is_foreign(self, picture: PurePosixPath, entry: Entry, sheet: Sheet) -> bool:
        """Whether the labels came with other pictures, or the picture with other labels."""
        ours, theirs = place_of(sheet.near), place_of_picture(picture)
        if picture.is_absolute():
            # Its path begins at whichever folder was imported then.
            is_related = lies_along(ours, theirs) or lies_along(theirs, ours)
            return ours in self._above_pictures and not is_related
        if ours == theirs:
            return False
        if entry.is_own_file:
            return ours in self._came_along.places or (theirs, sheet.format) in self._labelled
        return (theirs, sheet.format) in self._labelled and not lies_along(ours, theirs)

    def _why_none(self, names: Sequence[str]) -> str:
        for name in names:
            for other in self._came_along.namesakes(name) or self._known.namesakes(name):
                return (
                    f"Its film {name!r} is missing. {as_imported(other)} is another one, as its "
                    "folder differs. If they do belong together, name their folders alike."
                )
        return f"No film is called {names[-1]!r}." if names else "It names no film."
