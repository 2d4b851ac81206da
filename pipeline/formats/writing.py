"""The formats that labels can be written in."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.writers.coco import coco_files
from pipeline.formats.writers.csv_labels import csv_files
from pipeline.formats.writers.cvat import cvat_files, cvat_picture_path
from pipeline.formats.writers.voc import voc_files, voc_picture_path
from pipeline.formats.writers.yolo import yolo_files, yolo_picture_path


class Writer(NamedTuple):
    label_files: Callable[
        [Sequence[ExportedClass], Sequence[ExportedFilm]], Iterator[tuple[str, bytes]]
    ]
    picture_path: Callable[[ExportedFilm], str] = attrgetter("file_name")


WRITERS = {
    "coco": Writer(coco_files),
    "yolo": Writer(yolo_files, yolo_picture_path),
    "voc": Writer(voc_files, voc_picture_path),
    "cvat": Writer(cvat_files, cvat_picture_path),
    "csv": Writer(csv_files),
}
