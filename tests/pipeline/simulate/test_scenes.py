import cv2
import numpy as np
import pytest

from pipeline.simulate.scenes import DEFECT_KINDS, simulate_scene

SHAPE = (160, 384)


def scene_of(seed, mm_per_px=0.1, angle=0):
    return simulate_scene(np.random.default_rng(seed), SHAPE, mm_per_px, angle)


@pytest.fixture(scope="module")
def scenes():
    return [scene_of(seed, angle=9 * seed % 70) for seed in range(40)]


def test_a_seed_gives_one_scene():
    assert np.array_equal(scene_of(3).pixels, scene_of(3).pixels)
    assert not np.array_equal(scene_of(3).pixels, scene_of(4).pixels)


def test_scenes_hold_every_kind_of_defect_and_some_are_sound(scenes):
    assert {kind for scene in scenes for kind in scene.kinds} == set(DEFECT_KINDS)
    assert any(not scene.kinds for scene in scenes)
    assert any(scene.markers.any() for scene in scenes)
    for scene in scenes:
        assert scene.pixels.shape == scene.defects.shape == scene.markers.shape == SHAPE
        assert 0 <= scene.pixels.min() < scene.pixels.max() <= 255
        assert not scene.defects[scene.markers].any()


def test_defects_lie_where_their_labels_say_with_their_colour(scenes):
    agreeing = []
    for scene in scenes:
        for number, kind in enumerate(scene.kinds, 1):
            own = scene.defects == number
            near = cv2.dilate(own.astype(np.uint8), np.ones((7, 7))) > 0
            around = near & (scene.defects == 0) & ~scene.markers
            if own.sum() >= 8 and around.any():
                is_darker = scene.pixels[own].mean() < scene.pixels[around].mean()
                agreeing.append(is_darker == kind.is_dark)
    assert len(agreeing) > 100
    assert np.mean(agreeing) > 0.93
