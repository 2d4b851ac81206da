"""Covers a view with overlapping tiles of the size that the network was trained on."""

import math

import numpy as np

from pipeline.boxes import Box

OVERLAP_SHARE = 0.25


def tile_grid(frame: Box, tile_px: int) -> dict[tuple[int, int], Box]:
    """Tiles by column and row. They reach past the frame only if it is smaller than one."""
    return {
        (column, row): Box(x, y, tile_px, tile_px)
        for row, y in enumerate(_starts(int(frame.height), tile_px))
        for column, x in enumerate(_starts(int(frame.width), tile_px))
    }


def _starts(length_px: int, tile_px: int) -> list[int]:
    last = max(0, length_px - tile_px)
    count = math.ceil(last / (tile_px * (1 - OVERLAP_SHARE))) + 1
    return [round(start) for start in np.linspace(0, last, count).tolist()]
