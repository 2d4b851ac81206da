import numpy as np
import pytest

from pipeline.boxes import Box, Label
from pipeline.detect import LabelledPicture, Picture, crops
from pipeline.detect.crops import CropSampler, crop_at, load_pool
from pipeline.detect.views import Framing, View, load_view, working_scale
from pipeline.films.region import Region
from pipeline.pictures import encode_png


def view_of(box, width=600, height=200):
    pixels = np.full((height, width, 3), 150, np.uint8)
    pixels[box.y : box.bottom, box.x : box.right] = 50
    return View(pixels, Box(0, 0, width, height), (Label(box, 0),))


@pytest.mark.parametrize("height", [200, 70])
def test_labels_stay_on_their_defects_and_grey_stays_grey(height):
    view = view_of(Box(300, 30, 20, 10), height=height)
    sampler = CropSampler([view], 128, np.random.default_rng(0))
    drawn = [sampler.augmented() for _ in range(100)]
    assert 50 < sum(bool(crop.labels) for crop in drawn) < 95
    for pixels, labels in drawn:
        assert pixels.shape == (128, 128, 3)
        assert (pixels == pixels[..., :1]).all()
        for box, _ in labels:
            rows, columns = np.nonzero(pixels[..., 0] < (int(pixels.min()) + int(pixels.max())) / 2)
            dark = Box.from_corners(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
            assert box == pytest.approx(dark, abs=1.5)


def test_a_crack_longer_than_a_tile_is_labelled_as_far_as_it_shows():
    crop = crop_at(view_of(Box(10, 60, 580, 2)), Box(200, 20, 128, 128), 128)
    assert crop.labels == [Label(Box(0, 40, 128, 2), 0)]


def test_a_sliver_of_a_pore_is_not_labelled():
    assert crop_at(view_of(Box(126, 60, 20, 20)), Box(0, 0, 128, 128), 128).labels == []


@pytest.mark.parametrize(
    ("sides", "scale"), [([5], 1.0), ([24], 0.5), ([300, 48], 0.25), ([900], 0.125), ([0], 1.0)]
)
def test_the_class_with_the_smallest_defects_sets_the_scale(sides, scale):
    labels = [Label(Box(0, 0, side, side), index) for index, side in enumerate(sides)]
    assert working_scale(labels) == scale


@pytest.fixture
def film(tmp_path):
    path = tmp_path / "film.png"
    path.write_bytes(encode_png(view_of(Box(300, 90, 20, 10)).pixels))
    return path


def test_the_region_is_stretched_to_one_tile_and_boxes_map_back(film):
    region = Region(((-20, 50), (400, 60), (400, 150), (0, 140)))
    inside, outside = Label(Box(300, 90, 20, 10), 0), Label(Box(500, 10, 9, 9), 0)
    view = load_view(Picture(film, region), Framing(1280, None), [inside, outside])
    ((box, _),) = view.labels
    assert view.pixels.shape == (1280, 1280, 3)
    assert box == pytest.approx(Box(960, 512, 64, 128))
    assert view.pixels[576, 992, 0] == 50
    assert view.to_film(box) == pytest.approx(inside.box)


def test_a_large_project_is_read_a_part_at_a_time_with_its_rare_class(film, monkeypatch):
    monkeypatch.setattr(crops, "POOL_BYTES", 3 * 600 * 200 * 3)
    films = [LabelledPicture(Picture(film), ())] * 50
    films.append(LabelledPicture(Picture(film), (Label(Box(300, 90, 20, 10), 0),)))
    pool = load_pool(films, Framing(128, 1.0), np.random.default_rng(0))
    assert [len(view.labels) for view in pool] == [1, 0, 0]
