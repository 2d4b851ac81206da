import numpy as np
import pytest

from pipeline.films import (
    DecodedFilm,
    Window,
    apply_window,
    decode,
    default_window,
    in_film_polarity,
)


@pytest.fixture
def panel(radiograph):
    """As a flat panel gives it: about 120 levels out of 65,536, with the bead dark."""
    return 400 - radiograph(60).astype(np.uint16)


def window_of(pixels, **tags):
    return default_window(pixels, DecodedFilm(pixels, 16, **tags))


def test_8_bit_films_keep_their_values(radiograph):
    pixels = radiograph(0)
    window = default_window(pixels, DecodedFilm(pixels, 8, tag_window=Window(60, 160)))
    np.testing.assert_array_equal(apply_window(pixels, window), pixels)


def test_the_window_is_linear_and_clips():
    levels = np.array([[0, 1000, 1001, 1255, 1510, 65535]], np.uint16)
    assert apply_window(levels, Window(1000, 1510)).tolist() == [[0, 0, 1, 128, 255, 255]]


def test_captions_masks_and_dead_pixels_leave_the_window_alone(panel):
    clean = window_of(panel)
    panel[:20] = 65535
    panel[20:26] = np.linspace(5000, 60000, 900)  # The caption's smoothed edges.
    panel[-150:] = 0
    panel[::50, ::50] = 9000
    assert window_of(panel) == pytest.approx(clean, abs=4)


def test_a_narrow_bead_is_not_taken_for_an_outlier(radiograph):
    plate = np.tile(radiograph()[:, 400:500], (4, 1))
    pixels = np.vstack([plate, radiograph(0)[:, 400:500]]).astype(np.uint16) * 16
    assert window_of(pixels).high >= 150 * 16


def test_a_diconde_panel_fills_the_8_bit_range(panel, dicom):
    panel[:12, :200] = 65535
    tags = {"PixelIntensityRelationshipSign": 1, "WindowCenter": 290, "WindowWidth": 120}
    film = decode(dicom(panel, **tags))
    pixels = in_film_polarity(film, film.tag_polarity)
    window = default_window(pixels, film)
    assert window == Window(65535 - 350, 65535 - 230)
    shown = apply_window(pixels, window)
    assert np.median(shown[295:305, 445:455]) > 200
    assert np.median(shown[295:305, :10]) < 40


@pytest.mark.parametrize("tagged", [Window(0, 65535), Window(300, 350), Window(5000, 5100)])
def test_a_tagged_window_that_hides_the_weld_is_ignored(panel, tagged):
    assert window_of(panel, tag_window=tagged) == window_of(panel)


@pytest.mark.parametrize(("level", "window"), [(0, (0, 1)), (65535, (65534, 65535))])
def test_a_blank_film_has_a_valid_window(level, window):
    assert window_of(np.full((9, 9), level, np.uint16)) == window
