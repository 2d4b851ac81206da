"""Covers a view with overlapping tiles."""

import math

import numpy as np

from pipeline.boxes import Box

Grid = dict[tuple[int, int], Box]
"""Tiles by column and row."""

OVERLAP_SHARE = 0.25
# A whole small defect, and its surroundings, fit in the strip that two windows share.
WINDOW_OVERLAP_PX = 64
COARSEST_STRIDE_PX = 16


def tile_grid(frame: Box, tile_px: int) -> Grid:
    """Squares of the size that the network was trained on. They reach past a smaller frame."""
    return overlapping_grid(frame, tile_px, tile_px, OVERLAP_SHARE * tile_px)


def window_grid(frame: Box, most_px: int) -> Grid:
    """Few large windows, which spend far less on overlap than tiles do."""
    width, height = (_window_side(int(side), most_px) for side in (frame.width, frame.height))
    return overlapping_grid(frame, width, height, WINDOW_OVERLAP_PX)


def _window_side(length_px: int, most_px: int) -> int:
    beyond_overlap = max(length_px - WINDOW_OVERLAP_PX, 1)
    count = math.ceil(beyond_overlap / (most_px - WINDOW_OVERLAP_PX))
    side = beyond_overlap / count + WINDOW_OVERLAP_PX
    return math.ceil(side / COARSEST_STRIDE_PX) * COARSEST_STRIDE_PX


def overlapping_grid(frame: Box, width: int, height: int, overlap_px: float) -> Grid:
    return {
        (column, row): Box(x, y, width, height)
        for row, y in enumerate(_starts(int(frame.height), height, overlap_px))
        for column, x in enumerate(_starts(int(frame.width), width, overlap_px))
    }


def _starts(length_px: int, tile_px: int, overlap_px: float) -> list[int]:
    last = max(0, length_px - tile_px)
    count = math.ceil(last / (tile_px - overlap_px)) + 1
    return [round(start) for start in np.linspace(0, last, count).tolist()]
