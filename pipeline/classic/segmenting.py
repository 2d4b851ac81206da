"""From a film to its defect candidates, dark and bright."""

from collections.abc import Iterator, Sequence
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.classic.cleaning import Floats, as_bytes, floats, low_pass, stretch, wiener
from pipeline.classic.features import Candidates, Components, measure
from pipeline.classic.flattening import SCALES, Flattened, flatten
from pipeline.classic.weld import find_weld, otsu_threshold

Segmentation = Literal["flattened", "otsu"]

THRESHOLDS_TO_NOISE = (1.5, 2.2, 3.2, 4.7, 7.0, 11.0, 18.0, 30.0)
LEAST_PEAK_TO_NOISE = 3.5
LEAST_AREA_PX = 6
# An outline this near its peak, or this far below it, is nobody's idea of the defect's edge.
CUT_SHARES = (0.03, 0.8)


class SegmentedFilm:
    """Each stage of the method on one 8-bit film in film polarity."""

    def __init__(self, film: NDArray[np.uint8], segmentation: Segmentation = "flattened") -> None:
        self.segmentation = segmentation
        self.filtered = wiener(film)
        self.smoothed = low_pass(self.filtered)
        self.stretched, self.gain = stretch(self.smoothed)
        self.weld = find_weld(self.stretched)

    def flattened(self, scale: str) -> Flattened:
        return flatten(self.stretched, self.gain, self.weld.angle_rad, SCALES[scale])

    def candidates(self) -> Candidates:
        found = Candidates.joined(list(self._cuts()))
        # A shrunken picture's last row and column may overhang the film.
        room = np.array(self.stretched.shape[::-1]) - found.boxes[:, :2]
        np.minimum(found.boxes[:, 2:], room, out=found.boxes[:, 2:])
        return found

    def otsu_class(self, is_dark: bool) -> NDArray[np.bool_]:
        """The paper's way: one side of Otsu's threshold on the weld region's own grey levels."""
        levels, inside = as_bytes(self.stretched), self.weld.mask(self.stretched.shape)
        threshold = otsu_threshold(levels[inside])
        return inside & (levels <= threshold if is_dark else levels > threshold)

    def _cuts(self) -> Iterator[Candidates]:
        if self.segmentation == "otsu":
            flat = self.flattened("medium")
            for is_dark in (True, False):
                yield from self._cut(floats(self.otsu_class(is_dark)), [0.5], flat, is_dark)
            return
        for flat in map(self.flattened, SCALES):
            heights = flat.to_noise
            yield from self._cut(heights, THRESHOLDS_TO_NOISE, flat, is_dark=False)
            yield from self._cut(np.negative(heights, out=heights), THRESHOLDS_TO_NOISE, flat, True)

    def _cut(
        self, heights: Floats, thresholds: Sequence[float], flat: Flattened, is_dark: bool
    ) -> Iterator[Candidates]:
        """The components above each threshold. Only the last one's pixels are looked at again."""
        mask = heights > thresholds[0]
        pixels = np.flatnonzero(mask)
        values, outer_areas = heights.ravel()[pixels], None
        labels = np.empty(mask.shape, np.int32)
        for threshold in thresholds:
            if outer_areas is not None:
                above = values > threshold
                mask.ravel()[pixels[~above]] = False
                pixels, values, outer_areas = pixels[above], values[above], outer_areas[above]
            if not len(pixels):
                return
            count, _ = cv2.connectedComponents(mask.view(np.uint8), labels, connectivity=4)
            owners = labels.ravel()[pixels]
            areas, peaks = np.bincount(owners, minlength=count), np.zeros(count, np.float32)
            np.maximum.at(peaks, owners, values)
            wanted = areas >= LEAST_AREA_PX
            if self.segmentation == "flattened":
                wanted &= peaks >= max(LEAST_PEAK_TO_NOISE, threshold / CUT_SHARES[1])
                wanted &= peaks <= threshold / CUT_SHARES[0]
            if wanted.any():
                order = np.flatnonzero(wanted[owners])
                order = order[np.argsort(owners[order], kind="stable")]
                starts = np.cumsum(areas[wanted]) - areas[wanted]
                outer = areas[wanted] if outer_areas is None else outer_areas[order[starts]]
                parts = Components(mask, pixels[order], starts)
                yield measure(parts, flat, self.weld, is_dark, outer / areas[wanted])
            outer_areas = areas[owners]
