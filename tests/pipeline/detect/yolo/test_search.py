from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.detect.tiling import window_grid
from pipeline.detect.views import view_of
from pipeline.detect.yolo.networks import OWN_STRIDES
from pipeline.detect.yolo.search import Search


def perfect_network(pictures, strides):
    """Scores each dark blob in the finest cell at its middle, as fine if short, else as coarse."""
    (count, height, width, _), fine = pictures.shape, strides[0]
    outputs = np.zeros((count, 6, sum(height * width // s**2 for s in strides)), np.float32)
    for picture, output in zip(pictures, outputs, strict=True):
        blobs = cv2.connectedComponentsWithStats((picture[..., 0] < 100).astype(np.uint8))[2]
        for x, y, across, down, _ in blobs[1:]:
            box = Box(x, y, across, down)
            cell = int(box.centre[1] // fine) * (width // fine) + int(box.centre[0] // fine)
            is_long = picture[y + down // 2, x + across // 2, 1] == 0
            output[:, cell] = *box.centre, across, down, 0.9 * (not is_long), 0.8 * is_long
    return outputs


def searched(search, pores, cracks=()):
    film = np.full((300, 1800, 3), 200, np.uint8)
    for boxes, colour in (pores, (0, 200, 200)), (cracks, (0, 0, 0)):
        for box in boxes:
            film[box.y : box.bottom, box.x : box.right] = colour
    with ThreadPoolExecutor(2) as threads:
        network = partial(perfect_network, strides=search.strides)
        return search.run(network, view_of(film, None, search.framing), threads)


@pytest.mark.parametrize("flips", [1, 2, 4])
def test_mirror_images_agree_on_each_pore(flips):
    pores = [Box(x, 3 + x % 280, 9, 7) for x in range(5, 1790, 37)]
    found = searched(Search(["flaw"], 128, 1.0, window_px=512, flips=flips), pores)
    assert np.allclose(sorted(each.box for each in found), pores)
    assert [each.score for each in found] == pytest.approx([0.9] * len(pores))


@pytest.mark.parametrize("strides", [OWN_STRIDES, (8, 16, 32), (8, 16, 32, 64), (16, 32)])
def test_mirror_images_agree_whatever_the_strides(strides):
    pores = [Box(x, 41, 9, 7) for x in (21, 501, 1701)]
    found = searched(Search(["flaw"], 128, 1.0, flips=4, strides=strides), pores)
    assert np.allclose(sorted(each.box for each in found), pores)
    assert [each.score for each in found] == pytest.approx([0.9] * 3)


def test_a_long_crack_comes_whole_from_the_coarse_scale():
    pore, crack = Box(900, 30, 9, 9), Box(150, 150, 1500, 21)
    search = Search(["flaw"], 128, 1.0, window_px=512, coarse_shrink=3)
    found = searched(search, [pore], [crack])
    assert np.allclose([each.box for each in found], [pore, crack])
    assert [each.class_index for each in found] == [0, 0]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (64, 65), (768, 769), (4100, 820)])
def test_windows_cover_the_view_with_little_to_spare(width, height):
    windows = window_grid(Box(0, 0, width, height), 768).values()
    covered = np.zeros((height, width), bool)
    for window in windows:
        assert window.width % 16 == window.height % 16 == 0 and max(window[2:]) <= 768
        covered[window.y : window.bottom, window.x : window.right] = True
    assert covered.all()
    assert sum(window.area for window in windows) < 1.25 * (width + 80) * (height + 80)
