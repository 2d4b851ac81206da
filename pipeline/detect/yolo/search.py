"""Searches a whole film with a network, at the working scale and at a coarser one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box, Detection
from pipeline.detect.merging import merge_tiles, suppress_duplicates
from pipeline.detect.tiling import tile_grid, window_grid
from pipeline.detect.views import Framing, Pixels, View, cut
from pipeline.detect.yolo.networks import OWN_STRIDES

Outputs = NDArray[np.float32]
"""Pictures × rows × cells. The rows are a box's centre, width and height, then the scores."""
Forward = Callable[[Pixels], Outputs]

SCORE_FLOOR = 0.005
WINDOW_PX = 1024
PIXELS_PER_BATCH = 2**17
FLIPS = ((False, False), (True, True), (True, False), (False, True))
"""Left to right, and top to bottom."""
# A larger view gets the first two, which keeps a long film within a second.
MOST_PIXELS_FOR_ALL_FLIPS = 1_600_000


@dataclass(frozen=True)
class Search:
    """How a run searches films. Its settings hold these fields."""

    class_names: Sequence[str]
    tile_px: int
    scale: float | None
    score_floor: float = SCORE_FLOOR
    window_px: int | None = None
    """The most that the network takes at once at the working scale. None: one tile."""
    coarse_shrink: int | None = None
    """Large defects are found in a view this much smaller, by a second set of scores."""
    flips: int = 1
    """The most mirror images of the film that are averaged."""
    strides: Sequence[int] = OWN_STRIDES
    """Of the network's heads. Released runs don't say: theirs are these, or `flips` is 1."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Search":
        return cls(
            **{each.name: settings[each.name] for each in fields(cls) if each.name in settings}
        )

    @property
    def framing(self) -> Framing:
        return Framing(self.tile_px, self.scale)

    def run(
        self, forward: Forward, view: View, threads: Executor, batch_pixels: int = PIXELS_PER_BATCH
    ) -> list[Detection]:
        """Detections in film pixels, best first."""
        flips = self.flips if view.frame.area <= MOST_PIXELS_FOR_ALL_FLIPS else min(self.flips, 2)
        found = self._in_view(forward, view, threads, batch_pixels, flips, is_coarse=False)
        if not self.coarse_shrink:
            return found
        coarse = view.shrunk(self.coarse_shrink)
        return suppress_duplicates(
            found + self._in_view(forward, coarse, threads, batch_pixels, flips, is_coarse=True)
        )

    def _in_view(
        self,
        forward: Forward,
        view: View,
        threads: Executor,
        batch_pixels: int,
        flips: int,
        is_coarse: bool,
    ) -> list[Detection]:
        # A long defect is joined from the parts that tiles show, as the network learnt them.
        if is_coarse or self.window_px is None:
            grid = tile_grid(view.frame, self.tile_px)
        else:
            grid = window_grid(view.frame, self.window_px)
        tiles = list(grid.values())
        batch = max(1, batch_pixels // int(tiles[0].area))
        first_score = 4 + is_coarse * len(self.class_names)
        rows = [*range(4), *range(first_score, first_score + len(self.class_names))]

        def search_batch(start: int) -> list[list[Detection]]:
            own = tiles[start : start + batch]
            pixels = np.stack([cut(view.pixels, tile) for tile in own])
            outputs = averaged_over_flips(
                lambda each: forward(each)[:, rows], pixels, flips, self.strides
            )
            return [
                list(_boxes(output, tile, self.score_floor))
                for output, tile in zip(outputs, own, strict=True)
            ]

        batches = threads.map(search_batch, range(0, len(tiles), batch))
        found = dict(zip(grid, chain.from_iterable(batches), strict=True))
        return [
            detection._replace(box=box)
            for detection in merge_tiles(grid, found)
            if (box := view.to_film(detection.box))
        ]


def averaged_over_flips(
    forward: Forward, pixels: Pixels, count: int, strides: Sequence[int]
) -> Outputs:
    """Each cell's mean score in the mirror images, and their boxes weighted by score."""
    if count == 1:
        return forward(pixels)
    outputs = np.stack([_in_mirror(forward, pixels, strides, *flip) for flip in FLIPS[:count]])
    weights = outputs[:, :, 4:].max(axis=2, keepdims=True) + 1e-9
    boxes = (outputs[:, :, :4] * weights).sum(axis=0) / weights.sum(axis=0)
    return np.concatenate([boxes, outputs[:, :, 4:].mean(axis=0)], axis=1)


def _in_mirror(
    forward: Forward, pixels: Pixels, strides: Sequence[int], left_right: bool, top_bottom: bool
) -> Outputs:
    _, height, width, _ = pixels.shape
    steps = 1 - 2 * top_bottom, 1 - 2 * left_right
    mirrored = np.ascontiguousarray(pixels[:, :: steps[0], :: steps[1]])
    outputs = forward(mirrored).take(_mirrored_cells(height, width, strides, steps), axis=2)
    for row, side, is_flipped in (0, width, left_right), (1, height, top_bottom):
        if is_flipped:
            outputs[:, row] = side - outputs[:, row]
    return outputs


def _mirrored_cells(
    height: int, width: int, strides: Sequence[int], steps: tuple[int, int]
) -> NDArray[np.intp]:
    orders, start = [], 0
    for stride in strides:
        cells = start + np.arange(height * width // stride**2).reshape(height // stride, -1)
        orders.append(cells[:: steps[0], :: steps[1]].ravel())
        start += cells.size
    return np.concatenate(orders)


def _boxes(output: Outputs, tile: Box, score_floor: float) -> Iterator[Detection]:
    classes, cells = np.nonzero(output[4:] >= score_floor)
    centres, sides = output[:4, cells].T.astype(float).reshape(-1, 2, 2).swapaxes(0, 1)
    corners = centres + tile[:2] - sides / 2
    starts = np.maximum(corners, tile[:2])
    sides = np.minimum(corners + sides, (tile.right, tile.bottom)) - starts
    shown = (sides > 0).all(axis=1)
    boxes = map(Box._make, np.hstack([starts, sides])[shown].tolist())
    return map(
        Detection, boxes, classes[shown].tolist(), output[4 + classes, cells][shown].tolist()
    )
