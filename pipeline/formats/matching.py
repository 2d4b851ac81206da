"""Decides which film an entry of a label file is about, and refuses where that is in doubt."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, Sheet
from pipeline.formats.finder import Mention, PictureFinder, as_imported, place_of_picture
from pipeline.formats.pacing import paced
from pipeline.formats.places import are_apart, lies_along, place_of


class Matcher:
    def __init__(
        self, came_along: PictureFinder, known: PictureFinder, sheets: Collection[Sheet]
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
        label_places = {place for place, _ in self._labelled}
        self._has_one_of_each = len(came_along.places) == len(label_places) == 1
        self._proven: set[object] = set()
        """The folders of label files, and the files with paths, that do find their pictures."""
        for sheet, entry in paced((each, entry) for each in sheets for entry in each.entries):
            mention = Mention.of(entry.picture_name, sheet.near)
            source = _source_of_path(mention, entry, sheet)
            with suppress(InputError):
                if source and source not in self._proven and came_along.at_own_path(mention):
                    self._proven.add(source)

    def picture_of(self, entry: Entry, sheet: Sheet) -> PurePosixPath:
        """A picture that came along, or else a film that is already in the project."""
        if entry.picture:
            return entry.picture
        names = [name for name in (entry.picture_name, entry.other_name) if name]
        mentions = [Mention.of(name, sheet.near, entry.folder_hint) for name in names]
        for find in (self._among_new, self._among_known):
            for mention in mentions:
                if picture := find(mention, entry, sheet):
                    return picture
        raise InputError(self._why_none(names))

    def rival_of(self, picture: PurePosixPath, entry: Entry, sheet: Sheet) -> PurePosixPath | None:
        """Another picture that the entry names as well."""
        if not (entry.is_own_file and entry.other_name):
            return None
        finder = self._known if picture.is_absolute() else self._came_along
        other = finder.find(entry.other_name, sheet.near)
        return other if other != picture else None

    def _among_new(self, mention: Mention, entry: Entry, sheet: Sheet) -> PurePosixPath | None:
        finder, source = self._came_along, _source_of_path(mention, entry, sheet)
        if source and finder.holds_pictures(mention.folder):
            return finder.in_folder(mention)
        if (picture := finder.at_own_path(mention)) or source in self._proven:
            return picture
        picture = finder.elsewhere(mention)
        if not (picture and entry.has_labels):
            return picture
        ours, theirs = place_of(sheet.near), place_of_picture(picture)
        has_own_labels = ours != theirs and (theirs, sheet.format) in self._labelled
        if entry.is_own_file:
            # One folder of pictures beside one of labels is a pair, whatever they are called.
            is_pair = self._has_one_of_each and sheet.near.parent == picture.parent.parent
            is_apart = are_apart(sheet.near, picture.parent) and not is_pair
            return None if has_own_labels or is_apart else picture
        return None if has_own_labels and not lies_along(ours, theirs) else picture

    def _among_known(self, mention: Mention, entry: Entry, sheet: Sheet) -> PurePosixPath | None:
        picture = self._known.at_own_path(mention) or self._known.elsewhere(mention)
        if not picture or (
            entry.is_own_file and are_apart(sheet.near, as_imported(picture).parent)
        ):
            return None
        # Its path begins at whichever folder was imported then, so only the endings can agree.
        ours, theirs = place_of(mention.folder), place_of_picture(picture)
        shared = min(len(ours), len(theirs))
        if shared:
            is_same_place = ours[-shared:] == theirs[-shared:]
        else:
            is_same_place = ours == theirs or not entry.has_labels
        with_pictures = self._above_pictures if entry.has_labels else self._came_along.places
        return picture if is_same_place or ours not in with_pictures else None

    def _why_none(self, names: Sequence[str]) -> str:
        for name in names:
            for other in self._came_along.namesakes(name) or self._known.namesakes(name):
                return (
                    f"Its film {name!r} is missing. {as_imported(other)} is taken for another one, "
                    "as its folder differs. If they belong together, name their folders alike."
                )
        return f"No film is called {names[-1]!r}." if names else "It names no film."


def _source_of_path(mention: Mention, entry: Entry, sheet: Sheet) -> object:
    """What says where the picture lies: a path in the file, or the file's own. A name doesn't."""
    if place_of(mention.written.parent) and not mention.is_foreign:
        return sheet.source
    return (place_of(sheet.near), sheet.format) if entry.is_own_file else None
