"""Reads a heap of files as a dataset: pictures, class lists, labels, tables and splits."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import PurePosixPath

from pipeline import films
from pipeline.errors import InputError
from pipeline.formats import masks, splits
from pipeline.formats.class_details import is_class_details, read_class_details
from pipeline.formats.class_lists import ClassList, ClassLists, is_class_list, read_class_list
from pipeline.formats.coco import read_coco
from pipeline.formats.collecting import Collector
from pipeline.formats.columns import Choices
from pipeline.formats.csv_labels import read_table_file
from pipeline.formats.cvat import read_cvat
from pipeline.formats.dataset import Dataset, Entry, Note, Sheet, Size
from pipeline.formats.finder import PictureFinder, place_of_picture
from pipeline.formats.gdxray import is_gdxray_truth, read_gdxray
from pipeline.formats.json_files import read_json
from pipeline.formats.label_studio import read_label_studio
from pipeline.formats.labelme import read_labelme
from pipeline.formats.matching import Matcher
from pipeline.formats.pacing import paced, reporting
from pipeline.formats.sorting import sort_files
from pipeline.formats.sources import SourceFile
from pipeline.formats.tables import TABLE_SUFFIXES
from pipeline.formats.unreadable import left_out, of_unknown_format, unreadable
from pipeline.formats.voc import read_voc
from pipeline.formats.xml_files import read_xml
from pipeline.formats.yolo import looks_like_labels, read_yolo
from pipeline.formats.yolo_manifest import is_manifest, read_manifest
from pipeline.text import fold

JSON_READERS = (read_label_studio, read_labelme, read_coco)
XML_READERS = (read_voc, read_cvat)
TABLE_STEMS = ("welds", "labels", "annotations")
NOT_UNDERSTOOD = "No header was found with the column `file` and either `weld` or a box."


def read_dataset(
    files: Sequence[SourceFile],
    weld_list: SourceFile | None = None,
    known_films: Mapping[PurePosixPath, Size] | None = None,
    columns: Choices | None = None,
    progress: Callable[[float, str], None] = lambda *_: None,
) -> Dataset:
    """Reads everything but the films' pixels. A file at fault is noted and never sinks the others.

    Labels that came without their picture are matched to `known_films`, which go by /ID/PATH.
    `columns` says what a heading means in every table. `progress` may raise, to stop the reading.
    """
    with reporting(lambda: progress(0, "Looking through the files")):
        return _Reading(files, known_films or {}, columns or {}).finish(weld_list)


class _Reading:
    def __init__(
        self, files: Sequence[SourceFile], known: Mapping[PurePosixPath, Size], columns: Choices
    ) -> None:
        heap = sort_files(files)
        self._dataset = Dataset(heap.pictures, refused=heap.refused, skipped=heap.clutter)
        self._unused, self._masks = heap.others, heap.masks
        self._known_sizes, self._columns = known, columns
        # The labels of a refused picture must not pass to a namesake.
        refused = [note.path for note in heap.refused if not masks.is_named_as_mask(note.path)]
        self._came_along = PictureFinder(dict.fromkeys([*heap.pictures, *refused]))
        self._known = PictureFinder(known)
        texts = {path: file for path, file in heap.others.items() if file.suffix == ".txt"}
        self._lister = splits.Lister(heap.pictures, texts)
        self._sheets: list[Sheet] = []

    def finish(self, weld_list: SourceFile | None) -> Dataset:
        class_lists = self._read_manifests() + self._read_class_lists()
        class_details = self._take(is_class_details)
        if weld_list:
            self._read_named_weld_list(weld_list)
        self._read_label_files(ClassLists(class_lists))
        self._read_masks()
        self._read_splits_of_lists()
        self._name_empty_files()
        matcher = Matcher(self._came_along, self._known, self._sheets)
        collector = Collector(self._dataset, matcher, self._size_of)
        named = [each for each in class_lists if not each.only_counts]
        for each in named or class_lists:
            with self._noting_faults(each.path):
                collector.add_classes(each.classes)
        collector.collect(self._sheets)
        for file in class_details:
            with self._noting_faults(file.path):
                collector.add_classes(read_class_details(file))
        for path, split in splits.splits_by_folder(self._dataset.pictures).items():
            if not collector.was_given_split(path):
                self._dataset.details.setdefault(path, {})["split"] = split
        self._dataset.problems += self._lister.problems
        unused = [path for path in self._unused if path not in self._lister.used_lists]
        self._dataset.skipped += [
            Note(path, "Unused: it is no film, labels or list.") for path in unused
        ]
        self._dataset.skipped = list(dict.fromkeys(self._dataset.skipped))
        return self._dataset

    @contextmanager
    def _noting_faults(self, path: PurePosixPath) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._dataset.problems.append(left_out(path, error))

    def _take(self, is_wanted: Callable[[SourceFile], object]) -> list[SourceFile]:
        taken = [file for file in paced(self._unused.values()) if is_wanted(file)]
        return [self._unused.pop(file.path) for file in taken]

    def _read_manifests(self) -> list[ClassList]:
        """A picture is left out if the manifests nearest above it list only others."""
        class_lists, listed_in = [], defaultdict[PurePosixPath, splits.Listed](dict)
        for file in paced(self._take(is_manifest), every=1):
            class_lists.append(ClassList(file.path))
            together = listed_in[file.path.parent]
            with self._noting_faults(file.path):
                manifest = read_manifest(file)
                listed = self._lister.of_manifest(manifest)
                manifest.class_list.places = set(map(place_of_picture, listed))
                class_lists[-1] = manifest.class_list
                for picture, own in listed.items():
                    together.setdefault(picture, set()).update(own)
                self._sheets.append(Sheet(file.path, unused=manifest.unused))
        for picture in list(self._dataset.pictures):
            listed = next((listed_in[f] for f in picture.parents if f in listed_in), {})
            if listed and picture not in listed:
                del self._dataset.pictures[picture]
                self._dataset.skipped.append(Note(picture, "Its data.yaml does not list it."))
        sources = {each.path.parent: each.path for each in reversed(class_lists)}
        for folder, listed in listed_in.items():
            self._sheets.append(splits.sheet_of_splits(sources[folder], splits.sure_splits(listed)))
        return class_lists

    def _read_class_lists(self) -> list[ClassList]:
        class_lists = []
        for file in paced(self._take(is_class_list), every=1):
            class_lists.append(ClassList(file.path))
            with self._noting_faults(file.path):
                class_lists[-1] = read_class_list(file)
        return class_lists

    def _read_named_weld_list(self, file: SourceFile) -> None:
        try:
            # If it is among the files as well, its place there tells what its paths mean.
            content = file.content()
            copies = self._take(lambda f: f.path.name == file.path.name and f.content() == content)
            for each in copies or [file]:
                if not self._read_table(each):
                    raise InputError(NOT_UNDERSTOOD)
        except InputError as error:
            note = Note.of(file.path, error)
            raise InputError(f"{note.place}: {note.message}") from error

    def _read_table(self, file: SourceFile) -> bool:
        tables, earlier = self._dataset.tables, len(self._dataset.tables)
        self._dataset.table_files.append(file)
        self._sheets.append(read_table_file(file, self._columns, tables))
        return any(table.is_understood for table in tables[earlier:])

    def _read_label_files(self, class_lists: ClassLists) -> None:
        numbering = cache(class_lists.numbering)
        for file in self._take(lambda file: file.suffix in TABLE_SUFFIXES):
            try:
                if not self._read_table(file) and fold(file.path.stem) in TABLE_STEMS:
                    raise InputError(NOT_UNDERSTOOD)
            except InputError as error:
                self._sheets.append(unreadable(file, error))
        for file in paced(list(self._unused.values()), every=1):
            try:
                if is_gdxray_truth(file):
                    beside = (p for p in self._dataset.pictures if p.parent == file.path.parent)
                    sheet: Sheet | None = read_gdxray(file, beside)
                elif self._is_yolo(file):
                    sheet = read_yolo(file, numbering(file.path.parent))
                else:
                    sheet = _read_markup(file)
            except InputError as error:
                sheet = unreadable(file, error)
            if sheet:
                self._sheets.append(sheet)
                del self._unused[file.path]
            elif file.suffix in (".json", ".xml"):
                self._sheets.append(of_unknown_format(file))
        coco = {sheet.source: sheet for sheet in self._sheets if sheet.format == "COCO"}
        for path, split in splits.splits_by_file_name(coco).items():
            for entry in coco[path].entries:
                entry.details.setdefault("split", split)

    def _is_yolo(self, file: SourceFile) -> bool:
        if file.suffix != ".txt" or file.path in self._lister.used_lists:
            return False
        is_named_so = any(f.namesakes(file.path.stem) for f in (self._came_along, self._known))
        return is_named_so or looks_like_labels(file)

    def _read_masks(self) -> None:
        masks_of = defaultdict(list)
        for path, file in self._masks.items():
            masks_of[masks.masked_picture(path, self._came_along.folder_names)].append(file)
        for picture, files in paced(masks_of.items(), every=1):
            try:
                entry = masks.read_masks(picture, files)
            except InputError as error:
                entry = Entry(picture.name, fault=error, is_own_file=True)
            self._sheets.append(Sheet(files[0].path, "masks", [entry], folder=picture.parent))
        for path, message, _ in self._dataset.refused:
            if masks.is_named_as_mask(path):
                picture = masks.masked_picture(path, self._came_along.folder_names)
                entry = Entry(picture.name, fault=InputError(message), is_own_file=True)
                sheet = Sheet(path, "masks", [entry], folder=picture.parent, is_unreadable=True)
                self._sheets.append(sheet)

    def _read_splits_of_lists(self) -> None:
        """As Darknet and VOC list them."""
        listed: splits.Listed = defaultdict(set)
        sources = {}
        for file in self._take(lambda f: f.suffix == ".txt" and splits.split_named(f.path.stem)):
            split = splits.split_named(file.path.stem)
            if split and file.path not in self._lister.used_lists:
                with self._noting_faults(file.path):
                    for picture in self._lister.of_list(file):
                        listed[picture].add(split)
                        sources[picture] = file.path
        for picture, split in splits.unless_lone(splits.sure_splits(listed)).items():
            self._sheets.append(splits.sheet_of_splits(sources[picture], {picture: split}))

    def _name_empty_files(self) -> None:
        for sheet in self._sheets:
            if sheet.format and not (sheet.entries or sheet.problems or sheet.unused):
                self._dataset.skipped.append(Note(sheet.source, "Unused: it names no film."))

    def _size_of(self, picture: PurePosixPath) -> Size:
        if picture in self._known_sizes:
            return self._known_sizes[picture]
        with self._dataset.pictures[picture].open() as stream:
            height, width = films.decode(stream).pixels.shape
        return width, height


def _read_markup(file: SourceFile) -> Sheet | None:
    if file.suffix == ".json":
        content = read_json(file)
        return next(filter(None, (read(file.path, content) for read in JSON_READERS)), None)
    if file.suffix == ".xml":
        root = read_xml(file)
        return next(filter(None, (read(file.path, root) for read in XML_READERS)), None)
    return None
