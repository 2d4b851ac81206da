"""How much weld a film shows."""

import cv2
import numpy as np

from pipeline.boxes import Box
from pipeline.films.region import Region


def weld_length_m(
    width: int, height: int, region: Region | None, mm_per_px: float | None
) -> float | None:
    """Along the region, or else along the film's longer side. None for a film with no scale.

    A curved weld counts from end to end, which errs towards more false calls per metre.
    """
    if not mm_per_px:
        return None
    on_film = region and region.clipped(Box(0, 0, width, height))
    sides = cv2.minAreaRect(np.array(on_film.points, np.float32))[1] if on_film else (width, height)
    return max(sides) * mm_per_px / 1000
