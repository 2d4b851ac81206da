"""From a film to its defect candidates, dark and bright."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.detect.classic.cleaning import Floats, as_bytes, floats, low_pass, stretch, wiener
from pipeline.detect.classic.features import Candidates, Components, measure
from pipeline.detect.classic.flattening import SCALES, Flattened, flatten
from pipeline.detect.classic.weld import find_weld, otsu_threshold

Segmentation = Literal["flattened", "otsu"]

THRESHOLDS_TO_NOISE = (1.5, 2.2, 3.2, 4.7, 7.0, 11.0, 18.0, 30.0)
LEAST_PEAK_TO_NOISE = 3.5
LEAST_AREA_PX = 6
# An outline this near its peak, or this far below it, is nobody's idea of the defect's edge.
CUT_SHARES = (0.03, 0.8)


class SegmentedFilm:
    """Each stage of the method on one 8-bit film in film polarity."""

    def __init__(self, film: NDArray[np.uint8], segmentation: Segmentation = "flattened") -> None:
        self.original, self.segmentation = np.ascontiguousarray(film), segmentation
        self.filtered = wiener(self.original)
        self.smoothed = low_pass(self.filtered)
        self.stretched, self.gain = stretch(self.smoothed)
        self.weld = find_weld(self.stretched)

    def flattened(self, scale: str) -> Flattened:
        return flatten(self.stretched, self.gain, self.weld.angle_rad, SCALES[scale])

    def candidates(self) -> Candidates:
        if self.segmentation == "otsu":
            found = self._by_otsu()
        else:
            # More threads would gain little, and each holds several copies of the film.
            with ThreadPoolExecutor(2) as pool:
                found = Candidates.joined(list(pool.map(self._at_scale, SCALES)))
        # A shrunken picture's last row and column may overhang the film.
        room = np.array(self.stretched.shape[::-1]) - found.boxes[:, :2]
        np.minimum(found.boxes[:, 2:], room, out=found.boxes[:, 2:])
        return found

    def otsu_class(self, is_dark: bool) -> NDArray[np.bool_]:
        """The paper's way: one side of Otsu's threshold on the weld region's own grey levels."""
        levels, inside = as_bytes(self.stretched), self.weld.mask(self.stretched.shape)
        threshold = otsu_threshold(levels[inside])
        return inside & (levels <= threshold if is_dark else levels > threshold)

    def _by_otsu(self) -> Candidates:
        flat, parts = self.flattened("medium"), list[Candidates]()
        for is_dark in (False, True):
            parts += self._cut(floats(self.otsu_class(is_dark)), [0.5], flat, is_dark)
        return Candidates.joined(parts)

    def _at_scale(self, scale: str) -> Candidates:
        flat = self.flattened(scale)
        heights = flat.to_noise
        bright = list(self._cut(heights, THRESHOLDS_TO_NOISE, flat, is_dark=False))
        heights *= -1
        dark = list(self._cut(heights, THRESHOLDS_TO_NOISE, flat, is_dark=True))
        return Candidates.joined(bright + dark)

    def _cut(
        self, heights: Floats, thresholds: Sequence[float], flat: Flattened, is_dark: bool
    ) -> Iterator[Candidates]:
        """The components above each threshold. Each next one looks only inside the last ones."""
        mask = heights > thresholds[0]
        pixels, labels = np.flatnonzero(mask), np.empty(mask.shape, np.int32)
        values, outer_areas = heights.ravel()[pixels], np.zeros(len(pixels), np.intp)
        for threshold, following in pairwise([*thresholds, np.inf]):
            if not len(pixels):
                return
            count, _ = cv2.connectedComponents(mask.view(np.uint8), labels, connectivity=4)
            owners = labels.ravel()[pixels]
            areas, peaks = np.bincount(owners, minlength=count), np.zeros(count, np.float32)
            np.maximum.at(peaks, owners, values)
            wanted = alive = areas >= LEAST_AREA_PX
            if self.segmentation == "flattened":
                alive = alive & (peaks >= max(LEAST_PEAK_TO_NOISE, threshold / CUT_SHARES[1]))
                wanted = alive & (peaks <= threshold / CUT_SHARES[0])
            if wanted.any():
                order = np.flatnonzero(wanted[owners])
                order = order[np.argsort(owners[order], kind="stable")]
                starts = np.cumsum(areas[wanted]) - areas[wanted]
                growth = (outer_areas[order[starts]] / areas[wanted]).clip(1)
                parts = Components(mask, pixels[order], starts)
                yield measure(parts, flat, self.weld, is_dark, growth)
            stays = alive[owners] & (values > following)
            mask.ravel()[pixels[~stays]] = False
            pixels, values, outer_areas = pixels[stays], values[stays], areas[owners[stays]]
