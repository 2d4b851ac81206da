import cv2
import numpy as np
import pytest

from pipeline.boxes import Box, as_array, iou
from pipeline.metrics import propose_box


def film_with(radii, depth):
    pixels = cv2.ellipse(np.zeros((400, 900)), (450, 200), radii, 0, 0, 360, depth, -1)
    bead = 2000 + 600 * np.exp(-(((np.arange(400) - 200) / 170) ** 4))[:, None]
    grain = np.random.default_rng(0).normal(0, 15, pixels.shape)
    return (cv2.GaussianBlur(pixels, (0, 0), 1) + bead + grain).astype(np.uint16)


@pytest.mark.parametrize("radii", [(4, 4), (9, 6), (70, 3), (35, 30)])
@pytest.mark.parametrize("depth", [-120, 120])
def test_a_click_finds_the_defect_and_its_polarity(radii, depth):
    found = propose_box(film_with(radii, depth), 451, 201)
    true_box = Box.from_centre(450.5, 200.5, 2 * radii[0] + 1, 2 * radii[1] + 1)
    assert found.is_dark == (depth < 0)
    assert iou(as_array([found.box]), as_array([true_box]))[0] > 0.6


def test_a_click_on_sound_metal_finds_nothing():
    assert propose_box(film_with((4, 4), -120), 200, 200) is None
