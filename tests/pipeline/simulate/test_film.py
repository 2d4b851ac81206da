from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.simulate import FLAW_KINDS, simulate_film

GREY = 4095 / 255


@pytest.fixture(scope="module")
def films():
    return [simulate_film(seed) for seed in range(30)]


def window(box, margin=0):
    return np.s_[
        max(int(box.y) - margin, 0) : int(np.ceil(box.bottom)) + margin,
        max(int(box.x) - margin, 0) : int(np.ceil(box.right)) + margin,
    ]


@pytest.mark.slow
def test_the_seed_decides_the_film(films):
    again = simulate_film(3)
    assert np.array_equal(again.pixels, films[3].pixels)
    assert again.flaws == films[3].flaws
    assert not np.array_equal(films[3].pixels, films[4].pixels)


@pytest.mark.parametrize(
    ("width", "height"), [(96, 64), (256, 128), (1600, 400), (96, 1500), (6000, 64), (2500, 1100)]
)
def test_every_size_gives_twelve_bits_and_boxes_inside_the_film(width, height):
    film = simulate_film(1, width=width, height=height)
    assert film.pixels.shape == (height, width)
    assert film.pixels.dtype == np.uint16
    assert 2048 < film.pixels.max() <= 4095
    assert 0.036 <= film.mm_per_px <= 0.22
    assert film.flaws
    for flaw in film.flaws:
        assert flaw.box.clipped(Box(0, 0, width, height)) == flaw.box
        assert min(flaw.box.width, flaw.box.height) >= 5


@pytest.mark.parametrize("count", [0, 1, 8])
def test_a_small_film_has_as_many_flaws_as_asked(count):
    for seed in range(10):
        assert len(simulate_film(seed, width=256, height=128, flaw_count=count).flaws) == count


@pytest.mark.parametrize("seed", range(8))
def test_labels_are_what_differs_from_the_same_weld_without_flaws(films, seed):
    film = films[seed]
    change = (film.pixels.astype(float) - simulate_film(seed, flaw_count=0).pixels) / GREY
    unlabelled = np.abs(change)
    for flaw in film.flaws:
        inside = change[window(flaw.box)] * (1 if flaw.polarity == "white" else -1)
        assert flaw.contrast >= 2.5
        assert flaw.contrast == pytest.approx(np.median(inside[inside >= inside.max() / 2]), 0.1)
        rows, columns = np.nonzero(inside >= 0.2 * flaw.contrast)
        assert max(np.ptp(rows) + 1, 5) >= flaw.box.height - 1
        assert max(np.ptp(columns) + 1, 5) >= flaw.box.width - 1
        unlabelled[window(flaw.box)] = 0
    for flaw in film.flaws:
        fringe = window(flaw.box, margin=12)
        assert unlabelled[window(flaw.box, margin=2)].max() < 0.3 * flaw.contrast
        unlabelled[fringe] -= 0.3 * flaw.contrast
    assert unlabelled.max() < 1


def test_boxes_do_not_touch(films):
    for film in films:
        for first, second in combinations(film.flaws, 2):
            assert first.box.clipped(second.box) is None


def test_flaws_come_in_every_kind_and_from_faint_to_plain(films):
    flaws = [flaw for film in films for flaw in film.flaws]
    assert {flaw.kind for flaw in flaws} == {kind.name for kind in FLAW_KINDS}
    white = [flaw for flaw in flaws if flaw.polarity == "white"]
    assert {flaw.kind for flaw in white} == {"tungsten", "excess_penetration"}
    assert 0.25 < len(white) / len(flaws) < 0.42
    levels = Counter((flaw.polarity, np.digitize(flaw.contrast, [15, 30])) for flaw in flaws)
    assert len(levels) == 6
    assert min(levels.values()) >= 5
    assert all(len(film.flaws) == 0 or 6 <= len(film.flaws) <= 14 for film in films)


@pytest.mark.slow
def test_about_one_film_in_ten_is_clean():
    clean = sum(not simulate_film(seed, width=128, height=64).flaws for seed in range(150))
    assert 7 <= clean <= 24


def test_the_bead_is_lighter_than_the_plate_and_films_differ(films):
    profiles = np.array([np.median(film.pixels, axis=1) for film in films]) / GREY
    plate, crown = profiles[:, [5, -5]].mean(axis=1), profiles[:, 170:230].max(axis=1)
    assert (crown > plate + 50).all()
    assert np.ptp(plate) > 35
    bead_px = (profiles > (plate + crown)[:, None] / 2).sum(axis=1)
    assert bead_px.max() > 1.4 * bead_px.min()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": -1}, "seed"),
        ({"width": 10}, "width"),
        ({"height": 10**6}, "height"),
        ({"flaw_count": -1}, "number of flaws"),
        ({"width": 96, "height": 64, "flaw_count": 100}, "of 100 flaws fit"),
    ],
)
def test_impossible_requests_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        simulate_film(**{"seed": 0, **arguments})
