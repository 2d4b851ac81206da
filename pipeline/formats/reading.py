"""Sorts a heap of files into pictures, labels, lists and clutter, knowing each by its content."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.films import HEAD_BYTES, is_film
from pipeline.formats import masks
from pipeline.formats.archives import Unpacker
from pipeline.formats.class_names import is_class_list, read_class_list
from pipeline.formats.coco import read_coco
from pipeline.formats.collecting import Collector
from pipeline.formats.csv_labels import read_table_file
from pipeline.formats.cvat import read_cvat
from pipeline.formats.dataset import SPLIT_NAMES, Dataset, Note, Sheet, Split
from pipeline.formats.finder import PICTURE_SUFFIXES, PictureFinder
from pipeline.formats.json_files import read_json
from pipeline.formats.label_studio import read_label_studio
from pipeline.formats.labelme import read_labelme
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.tables import TABLE_SUFFIXES
from pipeline.formats.voc import read_voc
from pipeline.formats.xml_files import read_xml
from pipeline.formats.yolo import looks_like_labels, read_yolo
from pipeline.formats.yolo_manifest import apply_manifest, listed_pictures, read_manifest

JSON_READERS = (read_label_studio, read_labelme, read_coco)
XML_READERS = (read_voc, read_cvat)
NO_WELD_COLUMNS = "No header with the columns `file` and `weld` was found."


def read_dataset(
    files: Sequence[SourceFile],
    weld_list: SourceFile | None = None,
    known_films: Iterable[PurePosixPath] = (),
) -> Dataset:
    """Reads everything but the films' pixels. A file at fault is noted and never sinks the others.

    Labels that came without their picture are matched to `known_films`, which have absolute paths.
    """
    reading = _Reading()
    reading.take_pictures(files)
    reading.read_class_lists()
    mask_files = reading.set_masks_aside()
    collector = Collector(reading.dataset, known_films)
    for names in reading.names_by_folder.values():
        collector.add_classes({name: {} for name in names})
    if weld_list:
        collector.add(_named_weld_list(weld_list))
    reading.read_labels(collector, weld_list)
    reading.read_masks(mask_files, collector)
    reading.split_by_lists_or_folders()
    reading.dataset.skipped += [
        Note(path, "It is neither a film nor the labels of one.") for path in reading.unused
    ]
    return reading.dataset


def _named_weld_list(file: SourceFile) -> Sheet:
    try:
        if sheet := read_table_file(file):
            return sheet
        raise InputError(NO_WELD_COLUMNS)
    except InputError as error:
        note = Note.of(file.path, error)
        raise InputError(f"{note.place}: {note.message}") from error


class _Reading:
    def __init__(self) -> None:
        self.dataset = Dataset()
        self.unused: dict[PurePosixPath, SourceFile] = {}
        self.names_by_folder: dict[PurePosixPath, list[str]] = {}
        self._governed: set[PurePosixPath] = set()
        self._unlisted: set[PurePosixPath] = set()
        self._finder_before_manifests = PictureFinder([])
        self._unpacker = Unpacker()

    @contextmanager
    def _noting_faults(self, file: SourceFile) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.unused.pop(file.path, None)
            self.dataset.problems.append(Note.of(file.path, error, "The file was left out."))

    def take_pictures(self, files: Sequence[SourceFile], in_archive: bool = False) -> None:
        for file in sorted(files, key=lambda file: file.path):
            try:
                if file.is_clutter:
                    self.dataset.skipped.append(Note(file.path, "It is a hidden or system file."))
                elif file.path in self.dataset.pictures or file.path in self.unused:
                    raise InputError("Another file has the same path.")
                elif is_film(file.head(HEAD_BYTES)) and fold(file.path.name) != "dicomdir":
                    self.dataset.pictures[file.path] = file
                elif file.suffix in PICTURE_SUFFIXES:
                    raise InputError("Its content is not PNG, JPEG, BMP, TIFF or DICOM.")
                elif file.suffix != ".zip":
                    self.unused[file.path] = file
                elif in_archive:
                    raise InputError(
                        "Archives inside archives are not opened. Import it by itself."
                    )
                else:
                    self.take_pictures(self._unpacker.members(file), in_archive=True)
            except InputError as error:
                self.dataset.refused.append(Note.of(file.path, error))

    def _files(self, *suffixes: str) -> list[SourceFile]:
        return [file for file in self.unused.values() if file.suffix in suffixes]

    def _is_governed(self, path: PurePosixPath) -> bool:
        return not self._governed.isdisjoint(path.parents)

    def read_class_lists(self) -> None:
        """A folder's first manifest governs it."""
        before = set(self.dataset.pictures)
        texts = {fold(file.path): file for file in self._files(".txt")}
        for file in sorted(self._files(".yaml", ".yml"), key=lambda f: fold(f.path.stem) != "data"):
            with self._noting_faults(file):
                if file.path.parent not in self._governed and (manifest := read_manifest(file)):
                    apply_manifest(self.dataset, manifest, texts)
                    self.names_by_folder[file.path.parent] = manifest.class_names
                    self._governed.add(file.path.parent)
                    del self.unused[file.path]
        dropped = before - set(self.dataset.pictures)
        self._unlisted = {path for path in dropped if not masks.is_named_as_mask(path)}
        self._finder_before_manifests = PictureFinder([*self.dataset.pictures, *self._unlisted])
        for file in list(filter(is_class_list, self.unused.values())):
            del self.unused[file.path]
            with self._noting_faults(file):
                if not self._is_governed(file.path):
                    self.names_by_folder[file.path.parent] = read_class_list(file)

    def set_masks_aside(self) -> list[SourceFile]:
        paths = [path for path, file in self.dataset.pictures.items() if masks.is_mask(file)]
        return [self.dataset.pictures.pop(path) for path in paths]

    def read_labels(self, collector: Collector, named_weld_list: SourceFile | None) -> None:
        for file in list(self.unused.values()):
            with self._noting_faults(file):
                if named_weld_list and file.path.name == named_weld_list.path.name:
                    del self.unused[file.path]
                elif sheet := self._sheet_of(file, collector):
                    collector.add(sheet)
                    del self.unused[file.path]

    def _sheet_of(self, file: SourceFile, collector: Collector) -> Sheet | None:
        if file.suffix in TABLE_SUFFIXES:
            sheet = read_table_file(file)
            if sheet is None and fold(file.path.stem) in ("welds", "labels", "annotations"):
                raise InputError("No header was found with `file` and either `weld` or a box.")
            return sheet
        if file.suffix == ".txt":
            if self._is_of_unlisted_picture(file):
                return None
            is_labels = collector.find(file.path.stem, file.path.parent) or looks_like_labels(file)
            return read_yolo(file, self._nearest_names(file.path)) if is_labels else None
        if self._is_governed(file.path):
            return None
        if file.suffix == ".json":
            content = read_json(file)
            return next(filter(None, (read(file.path, content) for read in JSON_READERS)), None)
        if file.suffix == ".xml":
            root = read_xml(file)
            return next(filter(None, (read(file.path, root) for read in XML_READERS)), None)
        return None

    def _is_of_unlisted_picture(self, file: SourceFile) -> bool:
        """Such labels must not land on a listed picture that happens to share the name."""
        if not self._unlisted:
            return False
        picture = self._finder_before_manifests.find(file.path.stem, file.path.parent)
        return picture is not None and picture in self._unlisted

    def _nearest_names(self, label_path: PurePosixPath) -> list[str]:
        for folder in label_path.parents:
            if folder in self.names_by_folder:
                return self.names_by_folder[folder]
        return next(iter(self.names_by_folder.values())) if len(self.names_by_folder) == 1 else []

    def read_masks(self, files: list[SourceFile], collector: Collector) -> None:
        masks_of = defaultdict(list)
        for file in files:
            with self._noting_faults(file):
                name = masks.masked_picture_name(file.path)
                if picture := collector.find(name, file.path.parent):
                    masks_of[picture].append(file)
                else:
                    raise InputError("It is named as a mask, but no film has its name.")
        for own in masks_of.values():
            with self._noting_faults(own[0]):
                collector.add(masks.read_masks(masks.masked_picture_name(own[0].path), own))

    def split_by_lists_or_folders(self) -> None:
        """As Darknet and VOC list them, or by folders. A lone `test` is no split."""
        pictures = list(self.dataset.pictures)
        by_list: dict[PurePosixPath, Split] = {}
        for file in self._files(".txt"):
            if split := SPLIT_NAMES.get(fold(file.path.stem)):
                with self._noting_faults(file):
                    by_list |= dict.fromkeys(listed_pictures(file, pictures), split)
                    del self.unused[file.path]
        by_folder = {
            path: SPLIT_NAMES[fold(folder)]
            for path in pictures
            for folder in path.parent.parts
            if fold(folder) in SPLIT_NAMES
        }
        for splits in (by_list, by_folder):
            if not self.dataset.splits and len(set(splits.values())) > 1:
                for path, split in splits.items():
                    self.dataset.set_split(path, split)
