"""Binary masks: each connected white patch becomes a box."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

import cv2
import numpy as np

from pipeline import films
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import SPLIT_NAMES, Entry, FilmLabels, Shape, Sheet
from pipeline.formats.finder import stem_of
from pipeline.formats.sources import SourceFile, fold

FOLDERS = {"mask", "masks", "gt", "groundtruth", "ground_truth", "ground-truth", "ground truth"}
ENDING = re.compile(r"[ _.-](mask|gt)$", re.IGNORECASE)
DEFAULT_CLASS = "defect"
# JPEG smears the edges of patches into many greys, whereas a few greys stand for classes.
LEAST_SMEARED_LEVELS = 16
MAX_SMEARED_SHARE = 0.02
MAX_PATCHES = 10_000


def is_named_as_mask(path: PurePosixPath) -> bool:
    return bool(ENDING.search(stem_of(path)) or FOLDERS & set(map(fold, path.parent.parts)))


def is_mask(file: SourceFile) -> bool:
    """Named as one, and mostly of one level, which no radiograph is."""
    if not is_named_as_mask(file.path):
        return False
    try:
        with file.open() as stream:
            counts = np.bincount(films.decode(stream).pixels.ravel())
    except InputError:
        return True
    return bool(counts.max() > counts.sum() / 2)


def masked_picture_name(path: PurePosixPath) -> str:
    """The mask's path without what marks it as one."""
    folders = [name for name in path.parent.parts if fold(name) not in FOLDERS]
    return "/".join([*folders, ENDING.sub("", stem_of(path))])


def read_masks(picture_name: str, masks: Iterable[SourceFile]) -> Sheet:
    """A film may have a mask for each class, in folders such as `masks/crack`."""
    files = list(masks)
    shapes, sizes = [], set()
    for file in files:
        with file.open() as stream:
            marked = _marked(films.decode(stream).pixels)
        count, _, patches, _ = cv2.connectedComponentsWithStats(marked, connectivity=8)
        if count - 1 > MAX_PATCHES:
            raise InputError(f"It has more than {MAX_PATCHES:,} patches.")
        shapes += [Shape(_class_of(file.path), Box(*row[:4])) for row in patches[1:].tolist()]
        sizes.add((float(marked.shape[1]), float(marked.shape[0])))
    if len(sizes) > 1:
        raise InputError("The masks of this film differ in size.")
    labels = FilmLabels(files[0].path, shapes, drawn_on_px=sizes.pop())
    return Sheet(files[0].path, "masks", [Entry(picture_name, labels=labels)])


def _marked(pixels: films.Pixels) -> films.Pixels:
    levels = np.flatnonzero(np.bincount(pixels.ravel()))
    white = int(levels[-1])
    if len(levels) > 2:
        greys = np.count_nonzero((pixels > white // 8) & (pixels < white - white // 8))
        if len(levels) < LEAST_SMEARED_LEVELS or greys > MAX_SMEARED_SHARE * pixels.size:
            raise InputError("It is not binary. Save one black and white mask for each class.")
    marked = pixels > white // 2
    if marked.mean() > 0.5:
        raise InputError("It is mostly white. In a mask, defects are white and the rest black.")
    return marked.astype(np.uint8)


def _class_of(path: PurePosixPath) -> str:
    folders = [name for name in path.parent.parts if fold(name) not in SPLIT_NAMES]
    return folders[-1] if len(folders) > 1 and fold(folders[-2]) in FOLDERS else DEFAULT_CLASS
