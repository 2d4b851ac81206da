import pytest

from pipeline.boxes import Box, as_array, iou


def test_corners_in_any_order_give_a_proper_box():
    assert Box.from_corners(30, 40, 10, 15) == Box(10, 15, 20, 25)


@pytest.mark.parametrize(
    ("box", "inside"),
    [
        (Box(-5, 90, 20, 20), Box(0, 90, 15, 10)),
        (Box(0.1, 0.2, 0.3, 0.4), Box(0.1, 0.2, 0.3, 0.4)),
        (Box(100, 0, 5, 5), None),
        (Box(10, 10, 0, 5), None),
    ],
)
def test_clipping(box, inside):
    assert box.clipped(Box(0, 0, 100, 100)) == inside


def test_iou_of_every_pair():
    first = as_array([Box(0, 0, 10, 10), Box(3, 3, 0, 0)])
    second = as_array([Box(5, 0, 10, 10), Box(0, 0, 10, 10), Box(3, 3, 0, 0)])
    assert iou(first[:, None], second[None]).tolist() == [[1 / 3, 1, 0], [0, 0, 0]]
