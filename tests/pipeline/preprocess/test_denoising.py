import platform
import shutil

import cv2
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from pipeline.preprocess import denoise, denoising


def picture(seed, height, width, grain):
    random = np.random.default_rng(seed)
    levels = np.linspace(-20, 275, width) + random.normal(0, grain, (height, width))
    levels[random.random((height, width)) < 0.01] = 255
    return levels.clip(0, 255).astype(np.uint8)


@given(
    seed=st.integers(0, 999),
    height=st.integers(1, 140),
    width=st.integers(1, 260),
    grain=st.sampled_from([0, 1, 4, 10, 100]),
    h=st.floats(0.3, 16),
)
@example(seed=0, height=300, width=500, grain=6, h=5)
@example(seed=0, height=60, width=60, grain=7, h=5.2)
@example(seed=0, height=60, width=60, grain=20, h=13.9)
def test_the_pixels_are_opencvs(seed, height, width, grain, h):
    image = picture(seed, height, width, grain)
    assert np.array_equal(denoise(image, h), cv2.fastNlMeansDenoising(image, None, h, 7, 21))


def test_white_does_not_overflow_and_a_strided_view_is_read_rightly():
    assert denoise(np.full((40, 40), 255, np.uint8), 5).min() == 255
    turned = picture(0, 50, 90, 4).T[::2]
    assert np.array_equal(denoise(turned, 5), cv2.fastNlMeansDenoising(turned.copy(), None, 5))


def test_the_install_built_the_kernel_if_it_could():
    can_be_built = platform.machine() == "x86_64" and shutil.which("cc")
    assert denoising.KERNEL_PATH.exists() or not can_be_built
