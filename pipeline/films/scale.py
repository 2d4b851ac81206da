"""Which of the pixel sizes that files state can be believed."""

import math

RESOLUTION_SOURCE = "resolution tag"
IMAGER_SOURCE = "imager pixel spacing"
SCANNED_SOURCE = "scanned pixel spacing"
UNCALIBRATED_SOURCE = "uncalibrated pixel spacing"
AT_THE_DETECTOR = (RESOLUTION_SOURCE, IMAGER_SOURCE, SCANNED_SOURCE, UNCALIBRATED_SOURCE)
"""These measure a flaw's shadow, which is larger than the flaw by an unknown magnification."""

_MM_PER_INCH = 25.4
_PLAUSIBLE_MM_PER_PX = (0.001, 2.0)
_SCREEN_DPI = {100, 120, 144, 150, 192}


def square_pixel_mm(first_mm: float, second_mm: float) -> float | None:
    """One scale can't describe oblong pixels, so they give none."""
    smallest, largest = _PLAUSIBLE_MM_PER_PX
    if smallest <= first_mm <= largest and math.isclose(first_mm, second_mm, rel_tol=0.01):
        return first_mm
    return None


def scanned_pixel_mm(x_dpi: float, y_dpi: float, above_dpi: float) -> float | None:
    """None for the resolutions that programs write when they know none."""
    if not all(above_dpi < dpi < math.inf for dpi in (x_dpi, y_dpi)) or round(x_dpi) in _SCREEN_DPI:
        return None
    return square_pixel_mm(_MM_PER_INCH / x_dpi, _MM_PER_INCH / y_dpi)
