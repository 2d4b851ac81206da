import pytest

from pipeline.boxes import Box, Detection, Label
from pipeline.metrics import ScoredFilm
from pipeline.metrics.calls import CalledFilm, count_calls


def counted(film, is_linear, threshold=0.5):
    return count_calls([(CalledFilm.of(film, is_linear, None), threshold)])


@pytest.mark.parametrize("is_upright", [False, True])
@pytest.mark.parametrize(
    ("pieces", "found"),
    [
        ([], 0),
        ([(100, 12, 0.9)], 0),
        ([(0, 150, 0.9), (50, 100, 0.9), (300, 100, 0.4)], 0),
        ([(0, 150, 0.9), (0, 400, 0.1), (300, 50, 0.5)], 1),
        ([(0, 400, 0.6)], 1),
    ],
)
def test_a_line_is_found_once_boxes_cover_half_of_it(pieces, found, is_upright):
    def box(start, length):
        return Box(0, start, 20, length) if is_upright else Box(start, 0, length, 20)

    detections = [Detection(box(start, length), 0, score) for start, length, score in pieces]
    counts = counted(ScoredFilm([Label(box(0, 400), 0)], detections), [True])
    assert (counts["linear_found"], counts["false_calls"]) == (found, 0)


def test_a_film_with_an_ignored_region_is_not_sound():
    calls = [Detection(Box(10, 10, 9, 9), 0, 0.9)]
    unjudged = ScoredFilm.ignoring([], calls, [Box(0, 0, 99, 99)], 1)
    assert counted(unjudged, [])["sound_films"] == 0
    assert counted(ScoredFilm([], calls), [])["sound_false_calls"] == 1
