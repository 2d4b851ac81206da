import cv2
import numpy as np
import pytest

from pipeline.films import (
    IN_DOUBT,
    DecodedFilm,
    FoundPolarity,
    in_film_polarity,
    infer_polarity,
)

SURE_FILM = FoundPolarity("film", "picture", True)
SURE_INVERTED = FoundPolarity("inverted", "tags", True)


def infer(pixels):
    return infer_polarity(DecodedFilm(pixels, 8))


def test_inverting_uses_the_declared_range():
    film = DecodedFilm(np.array([[0, 95]], np.uint16), 12)
    assert in_film_polarity(film, "inverted").tolist() == [[4095, 4000]]
    assert in_film_polarity(film, "film").tolist() == [[0, 95]]


def test_tags_come_first(radiograph):
    assert infer_polarity(DecodedFilm(radiograph(0), 8, tag_polarity="inverted")) == SURE_INVERTED


@pytest.mark.parametrize("angles_deg", [(0,), (40,), (90,), (115,), ()], ids=str)
def test_the_bead_or_else_lead_letters_decide(radiograph, angles_deg):
    pixels = radiograph(*angles_deg, letters=True)
    assert infer(pixels) == SURE_FILM
    assert infer(255 - pixels) == ("inverted", "picture", True)


def test_a_burned_in_caption_is_not_lead(radiograph):
    pixels = 255 - radiograph()
    cv2.putText(pixels, "H25 FE", (330, 90), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, 5)
    assert not infer(pixels).sure


def test_a_crack_in_a_flush_weld_is_not_a_dark_bead(radiograph):
    pixels = radiograph()
    pixels[298:304] -= 35
    assert not infer(pixels).sure


def test_uneven_exposure_is_not_a_bead(radiograph):
    glow = 80 * (1 - np.linspace(-1, 1, 600)[:, None] ** 2)
    assert not infer((radiograph() + glow).astype(np.uint8)).sure


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (16, 16), (200, 300)])
def test_blank_and_tiny_films_are_unsure(shape):
    assert infer(np.full(shape, 7, np.uint8)) == IN_DOUBT


def lettered(pixels, text="W12 B", level=215, at=(60, 100), height_px=50, stroke_px=9):
    """The letters' edges are unsharp, and they have the film's grain."""
    lead = np.zeros(pixels.shape, np.uint8)
    for place, strokes in enumerate(text):
        for line in GLYPHS.get(strokes, []):
            points = np.array(line) * height_px / 4 + (at[0] + place * height_px, at[1] - height_px)
            cv2.polylines(lead, [points.astype(np.int32)], False, 255, stroke_px)
    cover = cv2.GaussianBlur(lead, (0, 0), 1.5) / 255
    grain = np.random.default_rng(2).normal(0, 3, pixels.shape)
    return (pixels * (1 - cover) + (level + grain) * cover).clip(0, 255).astype(np.uint8)


GLYPHS = {
    "W": [[(0, 0), (0, 4), (1.3, 2), (2.6, 4), (2.6, 0)]],
    "1": [[(0, 1), (1.5, 0), (1.5, 4)]],
    "2": [[(0, 0), (2.4, 0), (2.4, 2), (0, 2), (0, 4), (2.4, 4)]],
    "B": [[(0, 0), (2, 0), (2.4, 4), (0, 4), (0, 0)], [(0, 2), (2.2, 2)]],
}


def bore(radiograph):
    """A pipe seen from the side: a broad dark band between brighter walls."""
    across = np.abs(np.linspace(-1, 1, 600))[:, None]
    return (radiograph() + 110 * ((across - 0.25) / 0.35).clip(0, 1)).astype(np.uint8)


def as_jpeg(pixels, zoom):
    small = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], 0)


@pytest.mark.parametrize("zoom", [0.6, 1, 2.5])
def test_lead_letters_outrank_a_dark_band(radiograph, zoom):
    assert infer(as_jpeg(lettered(bore(radiograph), at=(60, 330)), zoom)) == SURE_FILM


def test_faint_letters_count(radiograph):
    falloff = np.linspace(-300, 120, 900).clip(0).astype(np.uint8)
    pixels = lettered(radiograph() + falloff, level=88)
    assert infer(pixels) == SURE_FILM
    assert infer(255 - pixels) == ("inverted", "picture", True)


def test_a_bore_that_a_weld_crosses_is_not_a_bead(radiograph):
    weld = radiograph(90).astype(int) - radiograph()
    pixels = (bore(radiograph) + weld // 2).clip(0, 255).astype(np.uint8)
    assert infer(pixels) == infer(255 - pixels) == IN_DOUBT


@pytest.mark.parametrize("turn_deg", [0, 4])
@pytest.mark.parametrize("ground", [0, 35, 245])
def test_the_ground_round_a_strip_of_film_is_no_plate(radiograph, ground, turn_deg):
    def photographed(film):
        turn = cv2.getRotationMatrix2D((0, 0), turn_deg, 1)
        turn[:, 2] = 30, 200
        return as_jpeg(cv2.warpAffine(film[180:420], turn, (980, 600), borderValue=ground), 1)

    assert infer(photographed(radiograph())) == IN_DOUBT
    assert infer(photographed(radiograph(0))) == SURE_FILM
    assert infer(photographed(200 - radiograph(0))) == ("inverted", "picture", True)


def test_pen_marks_make_no_negative(radiograph):
    pen = {"level": 15, "at": (400, 560), "height_px": 60}
    assert infer(lettered(radiograph(), stroke_px=5, **pen)) == IN_DOUBT
    assert infer(lettered(radiograph(0), stroke_px=10, **pen)).polarity == "film"
    assert infer(lettered(lettered(radiograph()), stroke_px=5, **pen)) == SURE_FILM


def test_a_compressed_caption_does_not_outrank_the_bead(radiograph):
    pixels = 200 - radiograph(0)
    cv2.putText(pixels, "H25 FE 160 KV", (30, 90), cv2.FONT_HERSHEY_SIMPLEX, 1.6, 255, 5)
    assert infer(as_jpeg(pixels, 0.8)) == ("inverted", "picture", True)


@pytest.mark.parametrize("margins", [((700, 700), (0, 0)), ((150, 150), (0, 300))], ids=str)
def test_a_strip_on_a_white_page_is_no_dark_bead(radiograph, margins):
    strip = radiograph()[200:400] // 3
    assert infer(np.pad(strip, margins, constant_values=255)) == IN_DOUBT


def test_small_print_makes_no_negative(radiograph):
    print_ = {"level": 30, "at": (400, 560), "height_px": 16, "stroke_px": 1}
    assert infer(lettered(radiograph(), **print_)) == IN_DOUBT


def test_bolder_ink_does_not_outrank_lead_letters(radiograph):
    marker = {"level": 15, "at": (300, 560), "height_px": 90, "stroke_px": 16}
    assert infer(lettered(lettered(radiograph()), **marker)).polarity == "film"


def test_lead_letters_that_are_clipped_to_white_still_outweigh_fainter_dark_marks(radiograph):
    stretched = cv2.convertScaleAbs(lettered(radiograph(), level=250), alpha=1.6)
    marked = lettered(stretched, level=80, at=(400, 560))
    assert infer(as_jpeg(marked, 0.7)).polarity == "film"
