"""Weld lists: which weld each film shows, and optionally its split."""

from pathlib import PurePosixPath

from pipeline.errors import InputError
from pipeline.formats.dataset import SPLIT_NAMES, Dataset, Note
from pipeline.formats.finder import PictureFinder
from pipeline.formats.sources import SourceFile, fold
from pipeline.formats.tables import Row, read_table

MAX_WELD_ID_LENGTH = 200
COLUMNS = {
    "file": ["file name", "film", "film name", "image", "image name", "picture", "path", "name"],
    "weld": ["weld id", "weld no", "weld number", "weld name", "joint", "seam", "clip", "group"],
    "split": ["subset", "set"],
}


def read_weld_list(file: SourceFile) -> list[Row] | None:
    """None if the table is no weld list."""
    return read_table(file, COLUMNS, required=["file", "weld"])


def apply_weld_list(
    dataset: Dataset, source: PurePosixPath, rows: list[Row], finder: PictureFinder
) -> None:
    for row in rows:
        try:
            _apply_row(dataset, row, finder)
        except InputError as error:
            dataset.problems.append(Note(source, str(error), row.line))


def _apply_row(dataset: Dataset, row: Row, finder: PictureFinder) -> None:
    name, weld, split_name = row.cells["file"], row.cells["weld"], row.cells["split"]
    picture = finder.find(name)
    if picture is None:
        raise InputError(f"No film is called {name!r}.")
    if not weld:
        raise InputError(f"{name} has no weld id. Fill in every row, also under merged cells.")
    if len(weld) > MAX_WELD_ID_LENGTH:
        raise InputError(f"The weld id is longer than {MAX_WELD_ID_LENGTH} characters.")
    if fold(dataset.welds.setdefault(picture, weld)) != fold(weld):
        raise InputError(f"{name} is listed under weld {dataset.welds[picture]} too, which stays.")
    if not split_name:
        return
    split = SPLIT_NAMES.get(fold(split_name))
    if split is None:
        raise InputError(f"The split {split_name!r} is not train, val or test.")
    if dataset.splits.setdefault(picture, split) != split:
        raise InputError(f"{name} is listed as {split}, but stays in {dataset.splits[picture]}.")
