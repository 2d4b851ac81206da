"""Lead letters stop nearly all radiation, so they are white on film and black when inverted."""

from itertools import combinations

import cv2
import numpy as np

from pipeline.boxes import Box
from pipeline.films.bead import Floats, sketch_of
from pipeline.films.film import DecodedFilm, Pixels, Polarity

_SKETCH_PIXELS = 250_000
_STROKE_KERNEL = np.ones((15, 15), np.uint8)
_MIN_CONTRAST = 0.25
_SIDES_PX = (10, 80)
_MAX_SOLIDITY = 0.8
_MAX_MARKS = 200


def polarity_of_lead_letters(decoded: DecodedFilm) -> Polarity | None:
    """None unless there is lettering in exactly one of the two shades."""
    sketch = sketch_of(decoded.pixels, _SKETCH_PIXELS)
    if sketch is None:
        return None
    white = 2**decoded.bit_depth - 1
    to_film = np.divide(decoded.pixels.shape, sketch.shape)[::-1]
    bright, dark = (
        _has_lettering(
            [
                glyph
                for glyph in _glyphs(shade)
                if not _is_caption(decoded.pixels, glyph.scaled(*to_film), ink)
            ]
        )
        for shade, ink in ((sketch, white), (1 - sketch, 0))
    )
    if bright == dark:
        return None
    return "film" if bright else "inverted"


def _glyphs(sketch: Floats) -> list[Box]:
    """Bright marks made of strokes. Pores are solid, and cracks and wires are long."""
    strokes = cv2.morphologyEx(sketch, cv2.MORPH_TOPHAT, _STROKE_KERNEL)
    marks = (cv2.GaussianBlur(strokes, (3, 3), 0) > _MIN_CONTRAST).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(marks)
    if count > _MAX_MARKS:  # Grain, in which anything can be found.
        return []
    glyphs = []
    for label, (x, y, width, height, area) in enumerate(stats.tolist()[1:], start=1):
        side = max(width, height)
        if not _SIDES_PX[0] <= side <= _SIDES_PX[1] or side > 2.5 * min(width, height):
            continue
        window = np.s_[y : y + height, x : x + width]
        mark = labels[window] == label
        hull = cv2.convexHull(np.argwhere(mark).astype(np.int32))
        # The gaps between dark strokes or pores are strokes too, but no brighter than the plate.
        around = sketch[max(0, y - side) : y + height + side, max(0, x - side) : x + width + side]
        stands_out = np.median(sketch[window][mark]) - np.median(around) > _MIN_CONTRAST
        if stands_out and area < _MAX_SOLIDITY * cv2.contourArea(hull):
            glyphs.append(Box(x, y, width, height))
    return glyphs


def _is_caption(pixels: Pixels, glyph: Box, extreme_level: int) -> bool:
    """Software writes in one flat level, or in full white or black, whatever the polarity."""
    patch = pixels[int(glyph.y) : int(glyph.bottom), int(glyph.x) : int(glyph.right)]
    depths = np.abs(patch.astype(np.int32) - extreme_level)
    ink, ground = np.percentile(depths, [10, 90])
    return bool(ink == depths.min() or ink < 0.05 * ground)


def _has_lettering(glyphs: list[Box]) -> bool:
    """Whether two glyphs of one size stand side by side, in a row or a column."""
    for first, second in combinations(glyphs, 2):
        apart = np.abs(np.subtract(first.centre, second.centre))
        across = int(apart.argmin())
        size, other_size = first[2 + across], second[2 + across]
        alike = abs(size - other_size) < 0.15 * size
        if alike and apart[across] < 0.15 * size and apart.max() < 2 * size:
            return True
    return False
