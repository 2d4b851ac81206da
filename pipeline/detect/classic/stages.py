"""A picture of each stage of the method, for people to look at."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.detect.classic.cleaning import Floats, as_bytes, enlarged, floats
from pipeline.detect.classic.flattening import SCALES
from pipeline.detect.classic.segmenting import THRESHOLDS_TO_NOISE, Segmentation, SegmentedFilm

OFF_WELD_BRIGHTNESS = 0.25


class Stage(NamedTuple):
    title: str
    description: str
    draw: Callable[[SegmentedFilm], Floats]

    def picture(self, film: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return as_bytes(self.draw(SegmentedFilm(film)))


def _weld(film: SegmentedFilm) -> Floats:
    on_weld = film.weld.mask(film.stretched.shape)
    return floats(film.stretched * np.where(on_weld, 1, OFF_WELD_BRIGHTNESS))


def _otsu(film: SegmentedFilm) -> Floats:
    return floats(128 + 127 * film.otsu_class(False) - 128 * film.otsu_class(True))


def _thresholds(scale: str, film: SegmentedFilm) -> Floats:
    """Mid grey, and a step darker or brighter for each threshold that a pixel passes."""
    heights = film.flattened(scale).to_noise
    passed = np.searchsorted(THRESHOLDS_TO_NOISE, np.abs(heights)) / len(THRESHOLDS_TO_NOISE)
    levels = floats(128 + 127 * np.sign(heights) * passed**0.75)
    return enlarged(levels, SCALES[scale].factor, film.stretched.shape)


_FIRST_STAGES = {
    "film": Stage("Film", "What the method is given.", lambda film: floats(film.original)),
    "wiener": Stage("Wiener", "Grain is smoothed, and edges are spared.", lambda f: f.filtered),
    "gaussian": Stage("Gaussian", "A low-pass takes the rest of the grain.", lambda f: f.smoothed),
    "stretch": Stage("Stretch", "The grey levels fill their range.", lambda film: film.stretched),
    "weld": Stage("Weld", "Otsu's bright class gives the weld's axis and centre line.", _weld),
}
_SCALE_STAGES = {
    name: Stage(
        name.capitalize(),
        f"The film less a median of {scale.window_px} px"
        f"{' along the weld' * scale.is_lengthwise}, cut at {len(THRESHOLDS_TO_NOISE)} multiples "
        "of its noise.",
        partial(_thresholds, name),
    )
    for name, scale in SCALES.items()
}
_OTSU_STAGE = Stage("Otsu", "Otsu's dark and bright classes inside the weld.", _otsu)
STAGES: dict[Segmentation, dict[str, Stage]] = {
    "flattened": _FIRST_STAGES | _SCALE_STAGES,
    "otsu": _FIRST_STAGES | {"otsu": _OTSU_STAGE},
}
