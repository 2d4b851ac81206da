import cv2
import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.films import Region, find_region

SLANTED = Region(((0, 0), (20, 0), (100, 80), (100, 100), (80, 100), (0, 20)))


def test_area_and_clipping():
    assert SLANTED.area == 3600
    assert SLANTED.clipped(Box(0, 0, 50, 50)).area == 1600
    assert SLANTED.clipped(Box(70, 0, 30, 30)) is None


def test_a_slanted_crack_is_held_though_its_box_sticks_out():
    assert SLANTED.holds(Box(10, 10, 80, 80))
    assert SLANTED.holds(Box(50, 45, 4, 4))
    assert not SLANTED.holds(Box(50, 45, 40, 4))
    assert not SLANTED.holds(Box(80, 10, 4, 4))


@pytest.mark.parametrize("angle_deg", [0, 8, 45, 90, 150])
def test_the_region_hugs_the_bead_at_any_angle(radiograph, angle_deg):
    region = find_region(radiograph(angle_deg))
    along = np.array([np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))])
    across = np.array([-along[1], along[0]])
    for distance in range(-600, 601, 20):
        for offset, inside in [(-100, False), (-48, True), (48, True), (100, False)]:
            x, y = (450, 300) + distance * along + offset * across
            if 0 <= x <= 900 and 0 <= y <= 600:
                assert region.contains((x, y)) == inside
    assert len(region.points) <= 8
    assert region.bounds.clipped(Box(0, 0, 900, 600)) == region.bounds


def test_lead_letters_stay_out(radiograph):
    assert find_region(radiograph(0, letters=True)).bounds.y > 200


def test_a_curved_bead_is_followed(radiograph):
    region = find_region(radiograph(0, sag_px=110))
    for x in range(0, 901, 50):
        centre = 300 + 110 * ((x - 450) / 450) ** 2
        assert [region.contains((x, centre + dy)) for dy in (-40, 40, 120)] == [True, True, False]


def test_a_break_in_the_bead_stays_inside(radiograph):
    pixels = radiograph(0)
    pixels[:, 650:] = radiograph()[:, 650:]
    pixels[280:320, 700:] = 30
    assert find_region(pixels).holds(Box(650, 260, 250, 80))


def test_both_of_two_parallel_beads_are_inside(radiograph):
    region = find_region(radiograph(0, offset_px=130))
    assert region.holds(Box(0, 130, 900, 340))
    assert region.area < 0.8 * 900 * 600


def test_a_t_joint_keeps_the_whole_film(radiograph):
    pixels = radiograph(0)
    pixels[300:] = radiograph(0, 90)[300:]
    assert find_region(pixels) is None


def test_a_deep_film_with_a_caption_gives_the_same_region(radiograph):
    deep = radiograph(20).astype(np.uint16) + 300
    deep[:15, :300] = 65535
    assert find_region(deep).bounds == pytest.approx(find_region(radiograph(20)).bounds, abs=12)


def test_no_bead_no_region(radiograph):
    assert find_region(radiograph()) is None
    assert find_region(radiograph(letters=True)) is None
    assert find_region(np.zeros((300, 400), np.uint16)) is None
    assert find_region(np.zeros((1, 1), np.uint8)) is None


def pipe(radiograph, offset_px):
    """300 px across, from the side. Its weld is one band, or an ellipse if the source is offset."""
    y, x = np.mgrid[-300:300, -450:450]
    outer, inner = (np.sqrt((radius**2 - y**2).clip(0)) for radius in (150, 130))
    half_ellipse = offset_px * outer / 150
    bead = np.sqrt((1 - ((np.abs(x + 100) - half_ellipse) / 18) ** 2).clip(0)) * (outer > 0)
    return (radiograph() / 2 + 2 * (outer - inner) + 50 * bead).astype(np.uint8)


@pytest.mark.parametrize("offset_px", [0, 50])
def test_on_a_pipe_the_region_is_the_weld_that_crosses_it(radiograph, offset_px):
    region = find_region(pipe(radiograph, offset_px))
    weld = Box.from_centre(350, 300, 2 * offset_px + 40, 300)
    assert region.clipped(weld).area == pytest.approx(weld.area)
    assert region.area < 3.5 * weld.area


def test_one_wall_of_a_pipe_is_not_taken_for_the_weld(radiograph):
    region = find_region(pipe(radiograph, 0)[:350])
    assert region is None or region.contains((350, 330))


def test_a_weld_that_is_nearly_flush_is_found_under_steep_exposure(radiograph):
    faint = radiograph() + (radiograph(0).astype(float) - radiograph()) / 12
    region = find_region((faint - 40 + np.linspace(0, 180, 900)).astype(np.uint8))
    assert region.holds(Box(0, 260, 900, 80))
    assert not region.contains((450, 100))


def test_a_strip_of_film_on_a_black_ground_is_not_the_bead(radiograph):
    region = find_region(np.pad(radiograph(0)[100:500], 300))
    assert region.holds(Box(300, 460, 900, 80))
    assert not region.contains((750, 350))


def test_a_bead_whose_groove_breaks_off_is_no_pipe(radiograph):
    pixels = radiograph()
    pixels[200:400] += 100
    pixels[230:370, :400] -= 60
    pixels[230:370, 450:] -= 60
    assert find_region(cv2.blur(pixels, (5, 5))).holds(Box(0, 230, 900, 140))
