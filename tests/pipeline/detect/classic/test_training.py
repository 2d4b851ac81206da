import json

import numpy as np
import pytest

from pipeline.boxes import Box, Label
from pipeline.detect.classic import (
    PRESETS,
    Candidates,
    ClassicSettings,
    Classifier,
    Coverage,
    LabelledFilm,
    SegmentedFilm,
    train,
)
from pipeline.detect.classic.grid import confusion, correlations
from pipeline.detect.classic.pca import PrincipalComponents
from pipeline.detect.classic.settings import GRIDS, USUAL_POINT
from pipeline.errors import InputError
from pipeline.metrics import score
from pipeline.simulate import simulate_film

SMALL = ClassicSettings(grid="two", members=2, steps=45, false_examples=1000)


@pytest.fixture(autouse=True)
def grid_of_two(monkeypatch):
    monkeypatch.setitem(GRIDS, "two", ((80, 99.9), (14,)))


@pytest.fixture(scope="module")
def films():
    simulated = [simulate_film(seed, width=640, height=200, flaw_count=10) for seed in range(9)]
    return [
        LabelledFilm(
            SegmentedFilm((film.pixels >> 4).astype(np.uint8)).candidates(),
            [Label(flaw.box, int(flaw.polarity == "white")) for flaw in film.flaws],
        )
        for film in simulated
    ]


def trained(films, val_films, seed=0):
    return train(films, val_films, 3, SMALL, seed, lambda *_: None)


def test_a_model_chosen_on_validation_films_finds_both_classes_on_new_ones(films):
    model, setting, grid = trained(films[:5], films[5:7])
    assert len(grid.cells) == 6
    assert setting == SMALL.points[np.argmax([cell.mean for cell in grid.cells])]
    assert grid.cells[0].inputs < grid.cells[1].inputs
    assert [value is None for value in grid.cells[0].correlations] == [False, False, True, False]
    assert np.sum(grid.confusion) == Coverage.of(films[5:7]).candidates

    copy = Classifier.from_data(json.loads(json.dumps(model.as_data())))
    found = [copy.detect(film.candidates) for film in films[7:]]
    assert found == [model.detect(film.candidates) for film in films[7:]]
    scores = score("abc", zip([film.labels for film in films[7:]], found, strict=True))
    assert min(scores.classes[name].ap50 for name in "ab") > 0.5


def test_without_validation_labels_the_usual_setting_is_trained_and_seeds_repeat(films):
    first, again, other = (trained(films[:2], [], seed) for seed in (0, 0, 1))
    assert (first.point, first.grid) == (USUAL_POINT, None)
    assert first.model.as_data() == again.model.as_data() != other.model.as_data()


def test_labels_that_no_candidate_outlines_are_refused(films):
    with pytest.raises(InputError, match="nothing to learn"):
        trained([LabelledFilm(films[0].candidates, [Label(Box(0, 0, 1, 200), 0)])], [])


def test_candidates_in_an_ignored_region_are_no_examples(films):
    film = LabelledFilm(films[0].candidates, [], [Box(0, 0, 320, 200)])
    centres = film.candidates.boxes[:, 0] + film.candidates.boxes[:, 2] / 2
    assert film.is_judged().tolist() == (centres > 320).tolist()


def test_a_box_round_the_whole_bead_touches_no_label():
    boxes = np.array([[0, 0, 900, 90], [10, 10, 10, 10], [52, 12, 4, 4.0]])
    labels = [Label(Box(x, 10, 10, 10), 0) for x in (10, 50, 90)]
    film = LabelledFilm(Candidates(boxes, np.zeros((3, 0))), labels)
    assert Coverage.of([film]) == Coverage(films=1, candidates=3, labels=3, touched=2, outlined=1)


def test_the_thorough_preset_is_the_papers_grid():
    assert len(set(ClassicSettings(**PRESETS["thorough"].settings).points)) == 3 * 8 * 8


def test_components_are_counted_by_the_variance_of_standardised_features():
    a, b = np.random.default_rng(0).normal(size=(2, 2000))
    inputs = np.column_stack([a, 1000 * a, -a + 5, b / 1000, np.full(2000, 7.0)])
    components = PrincipalComponents(inputs)
    assert [components.count_for(percent) for percent in (70, 80, 99.99)] == [1, 2, 2]
    projected = components.keeping(99)(inputs)
    assert np.cov(projected.T) == pytest.approx(np.diag([3, 1]), abs=0.01)


def test_correlation_and_confusion():
    targets = np.array([[1, 0, 0], [1, 0, 0], [0, 0, 1], [0, 0, 1.0]])
    outputs = np.array([[0.9, 0, 0.5], [0.2, 0.1, 0.5], [0.3, 0, 0.5], [0.0, 0, 0.5]])
    expected = np.corrcoef(outputs[:, 0], targets[:, 0])[0, 1]
    assert correlations(outputs, targets) == [pytest.approx(expected, abs=1e-4), None, 0]
    assert confusion(outputs, targets) == [[1, 0, 1], [0, 0, 0], [0, 0, 2]]
