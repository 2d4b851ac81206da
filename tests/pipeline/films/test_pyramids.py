import imagecodecs
import numpy as np
import pytest

from pipeline.films import Window, level_count, pyramid, thumbnail_jpeg


@pytest.mark.parametrize(
    ("width", "height", "count"),
    [(1, 1, 1), (512, 512, 1), (513, 2, 2), (9, 1024, 2), (1025, 9, 3)],
)
def test_level_count(width, height, count):
    assert level_count(width, height) == count


@pytest.mark.parametrize("column", [4000, 4001, 4015])
def test_a_one_pixel_line_is_averaged_in(column):
    film = np.zeros((2000, 8000), np.uint16)
    film[:, column] = 64000
    top = list(pyramid(film))[-1]
    assert top.shape == (125, 500)
    assert (top[:, 250] == 4000).all()
    assert np.count_nonzero(top) == 125


def test_odd_sizes_do_not_shift_the_picture():
    film = np.zeros((5, 1027, 3), np.uint8)
    film[:, 1020:1024] = 10, 20, 30
    film[:, -1] = 200
    levels = list(pyramid(film))
    assert [level.shape for level in levels] == [(5, 1027, 3), (3, 514, 3), (2, 257, 3)]
    assert levels[2][1, -3:].tolist() == [[0, 0, 0], [10, 20, 30], [100, 100, 100]]


@pytest.mark.parametrize(("shape", "small"), [((300, 1280), (150, 640)), ((20, 30), (20, 30))])
def test_thumbnail(shape, small):
    data = thumbnail_jpeg(np.full(shape, 1100, np.uint16), Window(1000, 1255))
    np.testing.assert_array_equal(imagecodecs.jpeg8_decode(data), np.full(small, 100))
