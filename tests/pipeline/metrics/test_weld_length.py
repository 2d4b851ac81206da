import pytest

from pipeline.films import Region
from pipeline.metrics.weld_length import weld_length_m


@pytest.mark.parametrize(
    ("points", "metres"),
    [
        pytest.param(None, 0.4, id="no region"),
        pytest.param([(500, 100), (2500, 100), (2500, 400), (500, 400)], 0.2, id="level"),
        pytest.param([(100, 0), (400, 0), (400, 3000), (100, 3000)], 0.3, id="upright"),
        pytest.param([(60, 0), (2060, 1500), (2000, 1580), (0, 80)], 0.25, id="slanted"),
        pytest.param([(-900, 0), (1000, 0), (1000, 90), (-900, 90)], 0.1, id="past the edge"),
        pytest.param([(-9, 0), (-1, 0), (-1, 9)], 0.4, id="off the film"),
    ],
)
def test_a_weld_is_as_long_as_its_region_or_else_as_its_film(points, metres):
    region = points and Region(tuple(points))
    assert weld_length_m(4000, 3000, region, 0.1) == pytest.approx(metres)


def test_an_upright_film_counts_its_height():
    assert weld_length_m(1000, 5000, None, 0.05) == pytest.approx(0.25)


def test_a_film_with_no_scale_has_no_length():
    assert weld_length_m(4000, 3000, None, None) is None
