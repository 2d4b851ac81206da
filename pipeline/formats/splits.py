"""The splits that a dataset brings, in its manifests, its lists or the names of its folders."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.folders import clean_path
from pipeline.formats.dataset import SPLIT_NAMES, Entry, Note, Sheet, Split
from pipeline.formats.finder import MAX_FOLDERS_COMPARED, PictureFinder
from pipeline.formats.pacing import paced
from pipeline.formats.places import place_of, words_of
from pipeline.formats.sources import SourceFile
from pipeline.formats.yolo_manifest import Manifest
from pipeline.text import fold

Listed = dict[PurePosixPath, set[Split]]


def split_named(name: str) -> Split | None:
    """As in `valid` or `train2017`."""
    return SPLIT_NAMES.get(re.sub(r" ?\d{4}$", "", fold(name)))


def sure_splits(listed: Listed) -> dict[PurePosixPath, Split]:
    """A picture listed twice, as when `val` repeats `train`, is assigned a split later."""
    return {path: next(iter(splits)) for path, splits in listed.items() if len(splits) == 1}


def unless_lone(splits: dict[PurePosixPath, Split]) -> dict[PurePosixPath, Split]:
    """A name such as `test` stands for a split only beside that of another split."""
    return splits if len(set(splits.values())) > 1 else {}


def splits_by_folder(pictures: Iterable[PurePosixPath]) -> dict[PurePosixPath, Split]:
    named = ((path, split_named(name)) for path in pictures for name in place_of(path.parent))
    return unless_lone({path: split for path, split in named if split})


def splits_by_file_name(files: Iterable[PurePosixPath]) -> dict[PurePosixPath, Split]:
    """For label files such as hull7_train.json and hull7_val.json, or COCO's instances_train."""
    families: dict[tuple[str, ...], dict[PurePosixPath, Split]] = defaultdict(dict)
    for path in files:
        words = words_of(path.stem)
        if len(splits := {split for word in words if (split := split_named(word))}) == 1:
            families[tuple(word for word in words if not split_named(word))][path] = splits.pop()
    return {
        path: split
        for rest, family in families.items()
        for path, split in (family if rest == ("instances",) else unless_lone(family)).items()
    }


class Lister:
    """Finds the pictures that manifests and lists name."""

    def __init__(
        self, pictures: Iterable[PurePosixPath], texts: Mapping[PurePosixPath, SourceFile]
    ) -> None:
        self.used_lists: set[PurePosixPath] = set()
        self.problems: list[Note] = []
        self._texts = {fold(path): file for path, file in texts.items()}
        self._below: dict[str, list[PurePosixPath]] = defaultdict(list)
        for picture in pictures:
            for folder in picture.parents:
                self._below[fold(folder)].append(picture)
        self._finder = PictureFinder(self._below["."])

    def of_manifest(self, manifest: Manifest) -> Listed:
        source = manifest.class_list.path
        listed: Listed = defaultdict(set)
        for path, splits in paced(manifest.paths.items(), every=1):
            pictures = self._at(path, source.parent)
            if not pictures and self._below.get(fold(source.parent)):
                self.problems.append(Note(source, f"No pictures were found at {path}."))
            for picture in pictures:
                listed[picture] |= splits
        return listed

    def _at(self, written: str, root: PurePosixPath) -> list[PurePosixPath]:
        # Paths are often those of another computer, so try ever shorter endings of them.
        parts = clean_path(written).parts[-MAX_FOLDERS_COMPARED:]
        names_root = written.replace("\\", "/").rstrip("/").rpartition("/")[2] in (".", "..")
        targets = [root.joinpath(*parts[start:]) for start in range(len(parts) + names_root)]
        if ".." in written and parts:
            # It leads up from the manifest, or from wherever training was started.
            targets += [above.joinpath(*parts) for above in root.parents]
        for target in map(fold, targets):
            if target in self._texts:
                return self.of_list(self._texts[target])
            if self._below.get(target):
                return self._below[target]
        return []

    def of_list(self, file: SourceFile) -> list[PurePosixPath]:
        """Those that a text file names, one to a line."""
        self.used_lists.add(file.path)
        pictures, unknown = [], []
        for line, text in paced(enumerate(file.text().splitlines(), start=1)):
            picture = None
            with suppress(InputError):
                picture = self._finder.find(text, file.path.parent, file.path.stem)
                picture = picture or self._finder.find(text, file.path.parent)
            if picture:
                pictures.append(picture)
            elif text.strip():
                unknown.append((line, text.strip()[:100]))
        if unknown and self._below["."]:
            more = f" The same holds for {len(unknown) - 1:,} more lines." * (len(unknown) > 1)
            message = f"{unknown[0][1]!r} names no film, or several.{more}"
            self.problems.append(Note(file.path, message, unknown[0][0]))
        return pictures


def sheet_of_splits(source: PurePosixPath, splits: Mapping[PurePosixPath, Split]) -> Sheet:
    entries = [Entry(path.name, details={"split": s}, picture=path) for path, s in splits.items()]
    return Sheet(source, entries=entries)
