import numpy as np
import pytest

from pipeline.simulate.markers import markers_mm
from pipeline.simulate.radiograph import Radiograph
from pipeline.simulate.weld import make_weld

ON_BEAD = np.s_[185:215, 385:415]
ON_PLATE = np.s_[10:70, 200:600]


@pytest.fixture
def weld():
    return make_weld(np.random.default_rng(0), 800, 400, 0.11)


@pytest.fixture
def radiograph(weld):
    return Radiograph(np.random.default_rng(0), weld, np.zeros_like(weld.steel_mm))


def test_grey_rises_with_thickness(radiograph):
    changes = [
        radiograph.grey_change(ON_BEAD, np.full((30, 30), steel_mm, np.float32)).mean()
        for steel_mm in (-2, -0.5, 0, 0.5, 2)
    ]
    assert (np.diff(changes) > 5).all()
    assert changes[2] == 0


def test_unsharpness_costs_a_hairline_its_contrast(radiograph):
    hairline, groove = np.zeros((2, 30, 30), np.float32)
    hairline[15], groove[10:20] = -1, -1
    thin, wide = (-radiograph.grey_change(ON_BEAD, cut).min() for cut in (hairline, groove))
    assert 0.25 * wide < thin < 0.65 * wide


def test_grain_is_correlated_between_neighbours_only(radiograph):
    grain = radiograph.scan()[ON_PLATE] * (255 / 4095) - radiograph.grey(ON_PLATE)
    near, far = (
        np.corrcoef(grain[:, lag:].ravel(), grain[:, :-lag].ravel())[0, 1] for lag in (1, 20)
    )
    assert 0.6 < grain.std() < 2
    assert 0.3 < near < 0.8
    assert abs(far) < 0.05


def test_wires_cross_the_bead_with_their_true_cross_sections(weld):
    crossing = markers_mm(np.random.default_rng(0), weld, seed=0)[200]
    wires = np.split(crossing, np.flatnonzero(np.diff((crossing > 0).astype(int)) == 1))[1:]
    diameters_mm = [np.sqrt(4 / np.pi * wire.sum() * weld.mm_per_px) for wire in wires]
    assert diameters_mm == pytest.approx([0.4, 0.32, 0.25, 0.2, 0.16, 0.125, 0.1], rel=0.01)
