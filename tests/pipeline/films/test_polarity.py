import cv2
import numpy as np
import pytest

from pipeline.films import (
    DecodedFilm,
    PolarityGuess,
    guess_polarity,
    in_film_polarity,
    settle_batch,
)

SURE_FILM = PolarityGuess("film", "picture", True)
SURE_INVERTED = PolarityGuess("inverted", "tags", True)
UNSURE = PolarityGuess("inverted", "picture", False)


def guess(pixels):
    return guess_polarity(DecodedFilm(pixels, 8))


def test_inverting_uses_the_declared_range():
    film = DecodedFilm(np.array([[0, 95]], np.uint16), 12)
    assert in_film_polarity(film, "inverted").tolist() == [[4095, 4000]]
    assert in_film_polarity(film, "film").tolist() == [[0, 95]]


def test_tags_come_first(radiograph):
    assert guess_polarity(DecodedFilm(radiograph(0), 8, tag_polarity="inverted")) == SURE_INVERTED


@pytest.mark.parametrize("angles_deg", [(0,), (40,), (90,), (115,), ()], ids=str)
def test_the_bead_or_else_lead_letters_decide(radiograph, angles_deg):
    pixels = radiograph(*angles_deg, letters=True)
    assert guess(pixels) == SURE_FILM
    assert guess(255 - pixels) == ("inverted", "picture", True)


def test_a_burned_in_caption_is_not_lead(radiograph):
    pixels = 255 - radiograph()
    cv2.putText(pixels, "H25 FE", (330, 90), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, 5)
    assert not guess(pixels).sure


def test_a_crack_in_a_flush_weld_is_not_a_dark_bead(radiograph):
    pixels = radiograph()
    pixels[298:304] -= 35
    assert not guess(pixels).sure


def test_uneven_exposure_is_not_a_bead(radiograph):
    glow = 80 * (1 - np.linspace(-1, 1, 600)[:, None] ** 2)
    assert not guess((radiograph() + glow).astype(np.uint8)).sure


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (16, 16), (200, 300)])
def test_blank_and_tiny_films_are_unsure(shape):
    assert guess(np.full(shape, 7, np.uint8)) == ("film", "picture", False)


def test_unsure_films_follow_the_sure_ones():
    settled = settle_batch([SURE_INVERTED] * 9 + [SURE_FILM, UNSURE._replace(polarity="film")])
    assert settled == [SURE_INVERTED] * 9 + [SURE_FILM, ("inverted", "batch", False)]


def test_with_no_sure_film_the_default_is_film():
    assert settle_batch([UNSURE]) == [("film", "default", False)]


def test_a_mixed_batch_leaves_each_film_its_leaning():
    assert settle_batch([SURE_FILM, SURE_INVERTED, UNSURE])[2] == UNSURE._replace(source="default")
