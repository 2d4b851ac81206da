import cv2
import numpy as np
from numpy.typing import NDArray


def denoise(
    image: NDArray[np.uint8], h: float, patch_px: int = 7, search_px: int = 21
) -> NDArray[np.uint8]:
    """Non-local means on an 8-bit grey image."""
    return np.asarray(cv2.fastNlMeansDenoising(image, None, h, patch_px, search_px), np.uint8)
