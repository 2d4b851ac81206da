"""Searches with an Ultralytics export, giving it each picture as Ultralytics' `predict` would."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box, BoxArray, Detection, iou
from pipeline.detect.cores import thread_count
from pipeline.detect.merging import merge_tiles
from pipeline.detect.onnx.record import Export, Settings
from pipeline.detect.onnx.session import Session, check_scores, wrong_shape
from pipeline.detect.tiling import OVERLAP_SHARE, overlapping_grid
from pipeline.detect.views import Framing, Pixels, view_of
from pipeline.errors import InputError
from pipeline.films import Region

# These three are Ultralytics' own.
PADDING_LEVEL = 114
SUPPRESSING_IOU = 0.7
MOST_CANDIDATES = 30_000
# Its limit is 300, which one porous weld can pass.
MOST_DETECTIONS = 1_000
MOST_BATCH_PIXELS = 2**26
MOST_TILE_ENLARGEMENT = 8
# An end-to-end head picks its 300 best cells, and fails on a picture that has fewer.
FEWEST_PIXELS = 300 * 8**2
INPUT_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16}

Found = tuple[BoxArray, NDArray[np.intp], NDArray[np.float32]]
"""Boxes, their classes and their scores, best first."""


class ExportSearch:
    def __init__(self, contents: bytes, settings: Settings, export: Export) -> None:
        self._settings, self._export = settings, export
        self._session = Session(contents, thread_count())
        shape, kind = self._session.input.shape, self._session.input.type
        if len(shape) != 4 or shape[1] not in (1, 3) or kind not in INPUT_TYPES:
            raise InputError("Its input is not a batch of pictures with one or three channels.")
        self._type, self._channels = INPUT_TYPES[kind], shape[1]
        self._batch = shape[0] if isinstance(shape[0], int) else 1
        self._takes_any_size = not any(isinstance(side, int) for side in shape[2:])
        height, width = export.imgsz
        if not 0 < self._batch * height * width <= MOST_BATCH_PIXELS:
            raise InputError(f"Its batch of {self._batch} is too large. Export it with batch=1.")
        if settings.tile_px and min(height, width) > MOST_TILE_ENLARGEMENT * settings.tile_px:
            raise InputError(
                f"Tiles of {settings.tile_px} px are too small for a network that takes "
                f"{width} × {height} px."
            )

    def unmirrored(self) -> "ExportSearch":
        return self

    def find(self, picture: Pixels, region: Region | None, scale: float | None) -> list[Detection]:
        """With no scale, the whole picture or region is taken at once."""
        view = view_of(picture, region, Framing(0, scale or 1))
        pixels = 255 - view.pixels if self._export.inverts else view.pixels
        found = self._in_tiles(pixels, view.frame) if scale else self._predict([pixels])[0]
        return [each._replace(box=box) for each in found if (box := view.to_film(each.box))]

    def _in_tiles(self, pixels: Pixels, frame: Box) -> list[Detection]:
        side = self._settings.tile_px
        height, width = (side, side) if side else self._export.imgsz
        grid = overlapping_grid(frame, width, height, OVERLAP_SHARE * min(width, height))
        tiles: list[Box] = list(grid.values())
        found: list[list[Detection]] = []
        for start in range(0, len(tiles), self._batch):
            own = tiles[start : start + self._batch]
            for tile, seen in zip(own, self._predict([_cut(pixels, t) for t in own]), strict=True):
                found.append([each._replace(box=each.box.shifted(tile.x, tile.y)) for each in seen])
        return merge_tiles(grid, dict(zip(grid, found, strict=True)))

    def _predict(self, pictures: Sequence[Pixels]) -> list[list[Detection]]:
        """For pictures of one size, and no more than a batch."""
        height, width, _ = pictures[0].shape
        canvas, place = self._letterbox(height, width)
        batch = np.full((self._batch, *canvas, 3), PADDING_LEVEL, np.uint8)
        left, top, new_width, new_height = map(int, place)
        for slot, picture in zip(batch, pictures, strict=False):
            resized = cv2.resize(picture, (new_width, new_height), interpolation=cv2.INTER_LINEAR)
            slot[top : top + new_height, left : left + new_width] = resized
        channels = batch[..., : self._channels].transpose(0, 3, 1, 2)
        outputs = self._session.run(np.ascontiguousarray(channels, self._type) / self._type(255))
        frame = Box(0, 0, width, height)
        return [list(_placed(self._read(each), place, frame)) for each in outputs[: len(pictures)]]

    def _letterbox(self, height: int, width: int) -> tuple[tuple[int, int], Box]:
        """The height and width of the network's input, and where in it the picture goes."""
        rows, columns = self._export.imgsz
        ratio = min(rows / height, columns / width)
        new_height, new_width = max(1, round(height * ratio)), max(1, round(width * ratio))
        if self._takes_any_size:
            least_rows = new_height + (rows - new_height) % self._export.stride
            least_columns = new_width + (columns - new_width) % self._export.stride
            if least_rows * least_columns >= FEWEST_PIXELS or not self._export.end_to_end:
                rows, columns = least_rows, least_columns
        place = Box((columns - new_width) // 2, (rows - new_height) // 2, new_width, new_height)
        return (rows, columns), place

    def _read(self, output: NDArray[np.float32]) -> Found:
        class_count, floor = len(self._settings.class_names), self._settings.score_floor
        if output.shape[1] == 6:
            return _from_finished_boxes(output, class_count, floor)
        if output.shape[0] == 4 + class_count:
            return _from_cells(output, floor)
        raise wrong_shape(output, f"that of an Ultralytics detector with {class_count} classes")


def _from_finished_boxes(output: NDArray[np.float32], class_count: int, floor: float) -> Found:
    """Rows of two corners, a score and a class: from `nms=True`, or from an end-to-end head."""
    check_scores(output[:, 4])
    rows = output[_best_first(output[:, 4], floor)[:MOST_DETECTIONS]]
    if not np.isin(rows[:, 5], np.arange(class_count)).all():
        raise InputError(f"The model's output names a class beyond its {class_count}.")
    corners = rows[:, :4].astype(np.float64)
    boxes = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])
    return boxes, rows[:, 5].astype(np.intp), rows[:, 4]


def _from_cells(output: NDArray[np.float32], floor: float) -> Found:
    """Each cell's best class, less the boxes that repeat a better one of that class."""
    check_scores(output[4:])
    cells = output[:, _best_first(output[4:].max(axis=0), floor)[:MOST_CANDIDATES]]
    classes, scores = cells[4:].argmax(axis=0), cells[4:].max(axis=0)
    boxes = cells[:4].T.astype(np.float64)
    boxes[:, :2] -= boxes[:, 2:] / 2
    left = np.arange(len(boxes))
    kept: list[int] = []
    while len(left) and len(kept) < MOST_DETECTIONS:
        best, left = left[0], left[1:]
        kept.append(best)
        repeats = (classes[left] == classes[best]) & (
            iou(boxes[left], boxes[best]) > SUPPRESSING_IOU
        )
        left = left[~repeats]
    return boxes[kept], classes[kept], scores[kept]


def _best_first(scores: NDArray[Any], floor: float) -> NDArray[np.intp]:
    above = np.flatnonzero(scores >= floor)
    return above[np.argsort(-scores[above], kind="stable")]


def _placed(found: Found, place: Box, frame: Box) -> Iterator[Detection]:
    stretch = frame.width / place.width, frame.height / place.height
    for row, class_index, score in zip(*(each.tolist() for each in found), strict=True):
        if box := Box(*row).shifted(-place.x, -place.y).scaled(*stretch).clipped(frame):
            yield Detection(box, class_index, min(score, 1.0))


def _cut(pixels: Pixels, tile: Box) -> Pixels:
    """Padded where it reaches past the picture, so that the scale stays as stated."""
    left, top, width, height = map(int, tile)
    inside = pixels[top : top + height, left : left + width]
    missing = (0, height - inside.shape[0]), (0, width - inside.shape[1]), (0, 0)
    return np.pad(inside, missing, constant_values=PADDING_LEVEL)
