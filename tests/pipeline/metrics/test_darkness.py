import cv2
import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.metrics import looks_dark


@pytest.mark.parametrize(("level", "is_dark"), [(150, True), (210, False)])
def test_a_line_along_a_slanted_bead(level, is_dark):
    pixels = cv2.line(np.full((300, 300), 60, np.uint8), (0, 0), (300, 300), 180, 70)
    cv2.line(pixels, (120, 120), (180, 180), level, 4)
    assert looks_dark(cv2.GaussianBlur(pixels, (0, 0), 1.5), Box(115, 115, 70, 70)) is is_dark


def test_a_blank_film_tells_nothing():
    assert looks_dark(np.zeros((50, 50), np.uint16), Box(20, 20, 5, 5)) is None
