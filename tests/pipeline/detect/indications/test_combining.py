from dataclasses import replace

import cv2
import pytest

from pipeline.boxes import Box, Detection, as_array, iou
from pipeline.detect.indications import USUAL_THRESHOLD, Indication, indication_classes
from pipeline.detect.indications.combining import combined
from pipeline.detect.segmenter import maps_of
from pipeline.films import Region
from tests.support.ultralytics_exports import spot_picture
from tests.support.welds import (
    BEAD_ROW,
    MM_PER_PX,
    eight_bit,
    sound_weld,
    with_letters,
    with_line,
    with_marks,
    with_spot,
)

NAMES = ["pore", "sag"]
WELD = Region(((0, 120), (900, 120), (900, 340), (0, 340)))
ZIGZAG = [(100 + 30 * step, BEAD_ROW + (0, 9, 2, -8)[step % 4]) for step in range(11)]


def shown(film, detections=(), region=WELD):
    maps, names = maps_of(eight_bit(film), region, MM_PER_PX), indication_classes(NAMES)
    found = combined(maps, region, detections, NAMES)
    return [(names[each.class_index], each) for each in found if each.score >= USUAL_THRESHOLD]


def test_cracks_that_the_model_misses_are_shown_and_outrank_a_surer_pore():
    film = with_line(
        with_line(sound_weld(), ZIGZAG), [(560, 180), (566, 215), (558, 245), (563, 280)]
    )
    pore = Detection(Box(692, BEAD_ROW - 8, 17, 17), 0, 0.95)
    names = [name for name, _ in shown(with_spot(film, 700, 6, -40), [pore])]
    assert names == ["longitudinal_crack", "transverse_crack", "pore"]


def test_a_sure_model_names_and_boxes_a_defect_once_and_raises_its_score():
    film, box = with_spot(sound_weld(), 300, 7), Box(288, BEAD_ROW - 12, 25, 25)
    ((_, alone),) = shown(film)
    ((name, agreed),) = shown(film, [Detection(box, 1, 0.8), Detection(box, 0, 0.6)])
    assert (name, agreed.box) == ("sag", box)
    assert agreed.score > alone.score


@pytest.mark.parametrize("radius", [None, 7])
def test_what_the_model_calls_a_crack_is_never_a_speck(radius):
    film = with_spot(sound_weld(), 300, radius) if radius else sound_weld()
    maps, box = maps_of(eight_bit(film), WELD, MM_PER_PX), Box(288, BEAD_ROW - 12, 25, 25)
    for name, is_speck in (("crater crack", False), ("pore", True)):
        found = combined(maps, WELD, [Detection(box, 0, 0.9)], [name])[0]
        assert (found.box, found.is_speck(MM_PER_PX, 3)) == (box, is_speck)


def test_a_box_round_part_of_a_crack_does_not_shorten_it():
    parts = [Detection(Box(x, BEAD_ROW - 12, 120, 24), 1, 0.9) for x in (100, 270)]
    ((_, crack),) = shown(with_line(sound_weld(), ZIGZAG), parts)
    assert (crack.box.x, crack.box.right) == pytest.approx((100, 400), abs=12)


def test_a_large_defect_that_only_the_model_knows_is_kept_but_a_call_on_grain_is_not():
    large, small = Box(300, BEAD_ROW - 40, 120, 80), Box(600, BEAD_ROW, 9, 9)
    found = shown(sound_weld(), [Detection(small, 0, 0.6), Detection(large, 1, 0.6)])
    assert [(name, each.box) for name, each in found] == [("sag", large)]


def test_a_small_defect_that_the_segmenter_never_learnt_rests_on_the_model():
    maps = maps_of(eight_bit(sound_weld()), WELD, MM_PER_PX)
    calls = [Detection(Box(x, BEAD_ROW, 15, 15), index, 0.6) for index, x in enumerate((300, 600))]
    spatter, pore = combined(maps, WELD, calls, ["pore", "Weld_spatter"])
    assert spatter.class_index == 1
    assert spatter.score > USUAL_THRESHOLD > pore.score


@pytest.mark.parametrize(("outline_end", "more_count"), [(400, 0), (600, 1)])
def test_a_faint_outline_never_lowers_a_detection(outline_end, more_count):
    maps = maps_of(eight_bit(sound_weld()), WELD, MM_PER_PX)
    call = Detection(Box(300, BEAD_ROW - 40, 120, 80), 1, 0.9)
    blank = replace(maps, defect=0 * maps.defect)
    (alone,) = combined(blank, WELD, [call], NAMES)
    blank.defect[maps.under(Box(310, BEAD_ROW, outline_end - 310, 4))] = 0.15
    best, *others = combined(blank, WELD, [call], NAMES)
    assert best.detection == alone.detection
    assert len(others) == more_count


def test_a_sure_defect_of_another_class_is_not_swallowed_by_the_line_that_it_lies_on():
    film = with_spot(with_line(sound_weld(), [(100, BEAD_ROW), (700, BEAD_ROW)]), 400, 10, -40)
    pore = Detection(Box(389, BEAD_ROW - 11, 23, 23), 0, 0.9)
    (_, line), (name, spot) = shown(film, [pore])
    assert line.box.width > 590
    assert (name, spot.box) == ("pore", pore.box)
    assert len(shown(film, [pore._replace(score=0.5)])) == 1


def test_a_line_that_runs_out_of_a_pore_is_not_listed_as_the_pore():
    film = with_line(sound_weld(), [(300, 230), (330, 236), (360, 228), (390, 235)], -8)
    (_, line), (_, pore) = shown(with_spot(film, 290, 14, -45))
    assert (line.is_round, pore.is_round) == (False, True)
    assert (line.box.right, pore.box.right) == pytest.approx((392, 305), abs=10)


def test_a_model_that_is_sure_of_a_small_defect_is_heard():
    box = Box(600, BEAD_ROW, 9, 9)
    assert [each.box for _, each in shown(sound_weld(), [Detection(box, 0, 0.85)])] == [box]


@pytest.mark.parametrize("region", [WELD, None])
def test_lead_letters_are_no_indication_even_with_no_region(region):
    film = with_letters(sound_weld(), 300, 100)
    assert shown(film, [Detection(Box(360, 35, 60, 70), 1, 0.99)], region) == []


@pytest.mark.parametrize(("radius", "contrast"), [(32, -85), (45, -140), (60, -85)])
def test_the_grossest_holes_do_not_pass_for_markers(radius, contrast):
    (_, hole), *_ = shown(with_spot(sound_weld(), 400, radius, contrast))
    drawn = Box.from_centre(400, BEAD_ROW, 2 * radius, 2 * radius)
    assert iou(as_array([hole.box]), as_array([drawn])) > 0.6


@pytest.mark.parametrize(("radius", "contrast"), [(20, 40), (28, 90), (36, 40)])
def test_gross_tungsten_does_not_pass_for_lead(radius, contrast):
    (_, inclusion), *_ = shown(with_spot(sound_weld(), 400, radius, contrast))
    assert inclusion.kind == "tungsten"
    assert inclusion.box.centre == pytest.approx((400, BEAD_ROW), abs=12)


def test_a_black_dot_is_listed_since_it_may_be_a_deep_pore():
    ((_, dot),) = shown(with_spot(sound_weld(), 400, 12, -140))
    assert dot.box.centre == pytest.approx((400, BEAD_ROW), abs=12)


def test_a_deep_pore_on_a_small_picture_with_no_scale_is_listed():
    call = Detection(Box(92, 52, 16, 16), 0, 0.99)
    maps = maps_of(spot_picture([(100, 60)]), None, None)
    assert combined(maps, None, [call], ["pore"])[0].box == call.box


def test_an_open_root_gap_is_listed_however_like_ink_it_looks():
    ends = (100, BEAD_ROW), (450, BEAD_ROW + 5)
    film = with_marks(sound_weld(), lambda marks: cv2.line(marks, *ends, 255, 20), -140)
    (_, gap), *_ = shown(film)
    assert (gap.kind, gap.box.width > 150) == ("incomplete_penetration", True)


def test_a_nought_and_an_arrow_written_on_the_bead_are_no_indication():
    def write(marks):
        cv2.ellipse(marks, (300, BEAD_ROW), (22, 34), 15, 0, 360, 255, 11)
        cv2.arrowedLine(marks, (560, BEAD_ROW - 45), (520, BEAD_ROW + 35), 255, 11, tipLength=0.4)

    assert shown(with_marks(sound_weld(), write, -100)) == []


def test_only_a_round_indication_of_known_size_is_a_speck():
    speck = Indication(Box(0, 0, 5, 4), 0, 0.5, is_round=True)
    assert speck.is_speck(0.08)
    assert not speck.is_speck(0.08, speck_mm=0.4)
    assert not speck.is_speck(None)
    assert not speck._replace(is_round=False).is_speck(0.08)
