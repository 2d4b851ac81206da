import numpy as np
import pytest

from pipeline.boxes import Box, Label
from pipeline.detect import LabelledPicture, Picture
from pipeline.detect.views import Framing, load_labelled_view
from pipeline.films import Region
from pipeline.pictures import encode_png

PORE, LETTER = Box(90, 90, 10, 10), Box(150, 20, 20, 20)


@pytest.fixture
def path(tmp_path):
    pixels = np.full((200, 300, 3), 120, np.uint8)
    pixels[90:100, 90:100], pixels[20:40, 150:170] = 60, 250
    (tmp_path / "film.png").write_bytes(encode_png(pixels))
    return tmp_path / "film.png"


def test_the_bead_crop_hides_lead_letters_beside_a_slanted_bead(path):
    region = Region(((0, 0), (60, 0), (200, 140), (200, 200), (140, 200), (0, 60)))
    film = LabelledPicture(Picture(path, region), (Label(PORE, 0), Label(LETTER, 0)))
    view = load_labelled_view(film, Framing(128, 1.0))
    assert (view.window, view.labels) == (Box(0, 0, 200, 200), (Label(PORE, 0),))
    assert view.pixels.min() == 60
    assert view.pixels.max() <= 122


def test_an_ignored_region_is_hidden_but_a_label_inside_it_is_not(path):
    film = LabelledPicture(Picture(path), (Label(PORE, 0),), ignored=(Box(80, 10, 100, 100),))
    view = load_labelled_view(film, Framing(128, 1.0))
    assert view.pixels[95, 95, 0] == 60
    assert view.pixels.max() <= 122
