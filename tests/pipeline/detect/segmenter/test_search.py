import cv2
import numpy as np
import pytest

from pipeline.detect.segmenter import KINDS, maps_of, outlines_in, search
from pipeline.films import Region
from tests.support.welds import BEAD_ROW, MM_PER_PX, eight_bit, sound_weld, with_line, with_spot


def found_on(film, region=None, mm_per_px=MM_PER_PX):
    maps = maps_of(film, region, mm_per_px)
    sure = [each for each in outlines_in(maps) if each.confidence > 0.5]
    return sorted((maps.to_film(each.box), KINDS[each.kind].name) for each in sure)


@pytest.fixture(scope="module")
def film():
    return eight_bit(with_spot(with_spot(sound_weld(), 200, 7), 600, 5, contrast=40))


def test_dark_and_bright_defects_are_outlined_and_named(film):
    (pore, pore_kind), (chip, chip_kind) = found_on(film)
    assert (pore_kind, chip_kind) == ("pore", "tungsten")
    assert list(pore) == pytest.approx([193, BEAD_ROW - 7, 15, 15], abs=3)
    assert chip.centre == pytest.approx((600.5, BEAD_ROW + 0.5), abs=1.5)


def test_a_sound_weld_and_a_blank_picture_have_no_outline():
    assert found_on(eight_bit(sound_weld())) == []
    assert found_on(np.zeros((200, 300), np.uint8)) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (500, 3), (40, 40)])
@pytest.mark.parametrize("mm_per_px", [None, 0.001, 10])
def test_any_size_and_scale_can_be_searched(shape, mm_per_px):
    assert found_on(np.full(shape, 90, np.uint8), mm_per_px=mm_per_px) == []


def test_depth_direction_and_pitch_make_no_difference(film):
    def centres(found):
        return np.array([box.centre for box, _ in found])

    expected = centres(found_on(film))
    assert centres(found_on(film.astype(np.uint16) * 200)) == pytest.approx(expected, abs=0.1)
    assert centres(found_on(film.T.copy()))[:, ::-1] == pytest.approx(expected, abs=0.6)
    finer = cv2.resize(film, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    assert centres(found_on(finer, mm_per_px=MM_PER_PX / 2)) == pytest.approx(2 * expected, abs=1)


def test_only_the_region_is_searched(film):
    region = Region(((400, 130), (900, 130), (900, 330), (400, 330)))
    ((box, _),) = found_on(film, region)
    assert box.centre == pytest.approx((600.5, BEAD_ROW + 0.5), abs=1.5)


def test_windows_leave_no_seam(film, monkeypatch):
    whole = maps_of(film, None, MM_PER_PX).defect
    monkeypatch.setattr(search, "WINDOW_PX", 200)
    assert np.abs(maps_of(film, None, MM_PER_PX).defect - whole).max() < 0.25


def test_the_pieces_of_a_broken_line_are_joined_but_not_with_one_beside_it():
    film = with_line(sound_weld(), [(560, BEAD_ROW + 35), (700, BEAD_ROW + 35)])
    for start in 100, 250, 400:
        film = with_line(film, [(start, BEAD_ROW), (start + 100, BEAD_ROW)])
    (long, _), (other, _) = found_on(eight_bit(film))
    assert (long.x, long.right, other.x, other.right) == pytest.approx((100, 500, 560, 700), abs=15)
