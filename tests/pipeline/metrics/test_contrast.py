import numpy as np

from pipeline.boxes import Box
from pipeline.metrics import measure_contrast


def test_a_dark_pore_is_measured_against_its_ring_despite_a_hot_pixel():
    pixels = np.full((60, 60), 140, np.uint8)
    pixels[22:28, 22:28] = 115
    pixels[21, 21] = 255
    contrast = measure_contrast(pixels, Box(20, 20, 10, 10))
    assert (contrast.darker_by, contrast.brighter_by) == (25, 0)


def test_a_box_over_the_whole_film_has_no_contrast():
    assert measure_contrast(np.zeros((9, 9)), Box(0, 0, 9, 9)) is None
