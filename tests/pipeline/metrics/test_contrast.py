import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.metrics import Contrast, measure_contrast, profile_across

BOX = Box(20, 20, 10, 10)


def bead_with_pore():
    pixels = np.full((60, 60), 140, np.uint8)
    pixels[22:28, 22:28] = 115
    return pixels


def test_a_dark_pore_is_measured_against_its_ring_despite_a_hot_pixel():
    pixels = bead_with_pore()
    pixels[21, 21] = 255
    dark, light = (measure_contrast(pixels, BOX, is_dark) for is_dark in (True, False))
    assert (dark.difference, dark.level, light.difference) == (25, 2, 0)


def test_noise_is_the_grain_and_not_the_beads_slope():
    grain = np.random.default_rng(0).normal(0, 2, (200, 200))
    contrast = measure_contrast(grain + np.arange(200), Box(70, 70, 60, 60), True)
    assert contrast.noise == pytest.approx(2, rel=0.05)


def test_the_beads_slope_adds_nothing_to_a_defect():
    flank = 3 * np.arange(60)
    assert measure_contrast(np.tile(flank, (60, 1)), BOX, True).difference == 0
    assert measure_contrast(bead_with_pore() + flank, BOX, True).difference == 25


@pytest.mark.parametrize(("difference", "level"), [(30, 1), (29.9, 2), (15, 2), (14.9, 3), (0, 3)])
def test_levels(difference, level):
    assert Contrast(difference, 1).level == level


def test_a_defect_is_weakened_when_noise_grows_faster_than_it():
    assert Contrast(19, 4).is_weakened_from(Contrast(10, 1))
    assert not Contrast(4, 0.5).is_weakened_from(Contrast(10, 1))


def test_the_profile_crosses_a_long_defect():
    profile = profile_across(bead_with_pore(), Box(22, 23, 6, 4))
    assert (profile.is_upright, profile.start_px) == (True, 15)
    assert profile.values == [140] * 7 + [115] * 6 + [140] * 7
