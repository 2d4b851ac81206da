import cv2
import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.metrics.shape import is_plainly_linear, looks_linear


def film_with(axes, angle, depth):
    """An ellipse on a bead's flank, with grain, and its upright box."""
    mask = cv2.ellipse(np.zeros((400, 400), np.uint8), (200, 200), axes, angle, 0, 360, 1, -1)
    grain = np.random.default_rng(0).normal(0, 4, mask.shape)
    pixels = np.linspace(80, 170, 400)[:, None] + grain - depth * mask.astype(float)
    return pixels.astype(np.uint8), Box(*cv2.boundingRect(mask))


@pytest.mark.parametrize("depth", [12, -12])
@pytest.mark.parametrize("angle", [30, 45, 125])
@pytest.mark.parametrize(
    ("axes", "is_linear"),
    [((80, 2), True), ((20, 3), True), ((40, 8), True), ((20, 11), False), ((9, 9), False)],
)
def test_a_slanted_line_in_a_square_box_is_told_from_a_pore(axes, is_linear, angle, depth):
    pixels, box = film_with(axes, angle, depth)
    assert not is_plainly_linear(box, "defect")
    assert looks_linear(pixels, box, is_dark=depth > 0) == is_linear


@pytest.mark.parametrize("box", [Box(0, 0, 40, 40), Box(0, 0, 20, 20), Box(38, 38, 2, 2)])
def test_a_box_with_nothing_in_it_is_round(box):
    assert not looks_linear(np.full((40, 40), 90, np.uint8), box, is_dark=True)


def test_grain_seldom_passes_for_a_line():
    grain = np.random.default_rng(0).normal(120, 6, (100, 2100)).astype(np.uint8)
    assert sum(looks_linear(grain, Box(x, 40, 20, 20), True) for x in range(40, 2040, 20)) <= 2


def test_a_long_box_or_a_planar_class_needs_no_pixels():
    sizes = [(31, 10), (10, 31), (30, 10)]
    assert [is_plainly_linear(Box(0, 0, *size), "slag") for size in sizes] == [True, True, False]
    planar = ["Transverse Crack", "lack_of_fusion", "unfused", "incomplete penetration"]
    names = [*planar, "excess penetration", "pore"]
    assert [name for name in names if is_plainly_linear(Box(0, 0, 9, 9), name)] == planar
