from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


def median_background(levels: NDArray[Any], window_px: int) -> NDArray[np.float32]:
    """What a picture would be without marks much smaller than the window. Edges stay in place.

    OpenCV has wide medians only for 8 bits, so the levels are rounded to whole ones from 0 to 255.
    """
    rounded = np.rint(levels).clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.medianBlur(rounded, window_px), np.float32)
