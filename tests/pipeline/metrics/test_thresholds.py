import pytest

from pipeline.boxes import Box, Detection, Label
from pipeline.errors import InputError
from pipeline.metrics import FilmOutcomes, ScoredFilm
from pipeline.metrics.thresholds import (
    detected_at,
    least_effort_threshold,
    threshold_for,
    threshold_within,
)


def film(hit_scores, misses=0, false_scores=()):
    labels = [Label(Box(20 * n, 0, 10, 10), 0) for n in range(len(hit_scores) + misses)]
    hits = [Detection(*label, score) for label, score in zip(labels, hit_scores, strict=False)]
    astray = [Detection(Box(20 * n, 50, 10, 10), 0, s) for n, s in enumerate(false_scores)]
    return [FilmOutcomes(ScoredFilm(labels, hits + astray))]


@pytest.mark.parametrize(
    ("rate", "threshold", "hits"), [(0.2, 0.9, 1), (0.6, 0.456, 3), (0.61, 0.00123, 4)]
)
def test_the_threshold_is_the_highest_that_reaches_the_rate(rate, threshold, hits):
    films = film([0.9, 0.7, 0.45678, 0.001239], misses=1)
    assert threshold_for(films, rate) == threshold
    assert detected_at(films, threshold).hits == hits


def test_a_rate_out_of_reach_is_refused_with_the_best_there_is():
    with pytest.raises(InputError, match="at most 2 of the 3 validation defects, which is 66%"):
        threshold_for(film([0.9, 0.1], misses=1), 0.9)
    with pytest.raises(InputError, match="no defect"):
        threshold_for(film([], false_scores=[0.5]), 0.9)


def test_it_takes_29_hits_of_29_to_show_90_percent():
    assert (
        detected_at(film([1] * 28), 1).least_rate < 0.9 < detected_at(film([1] * 29), 1).least_rate
    )
    assert detected_at(film([0.5], false_scores=[0.6, 0.4]), 0.5).false_calls == 1


def test_a_proposal_that_fits_is_worth_one_misfit_but_not_three():
    assert least_effort_threshold(film([0.9, 0.5], false_scores=[0.6])) == 0.5
    assert least_effort_threshold(film([0.9, 0.5], false_scores=[0.6] * 3)) == 0.9


@pytest.mark.parametrize(
    ("false_calls", "threshold", "hits"),
    [(0, 0.701, 1), (1.9, 0.501, 2), (2, 0.3, 2), (3, 0.2, 3), (1e4, 0.2, 3)],
)
def test_false_calls_are_kept_within_the_limit_and_not_spent_for_nothing(
    false_calls, threshold, hits
):
    films = film([0.9, 0.6, 0.2], false_scores=[0.7, 0.5, 0.25])
    assert threshold_within(films, false_calls, 0.3) == threshold
    detected = detected_at(films, threshold)
    assert (detected.hits, detected.false_calls <= false_calls) == (hits, True)


def test_calls_on_sound_films_are_counted():
    films = [*film([0.9], false_scores=[0.8]), *film([], false_scores=[0.7, 0.6, 0.1]), *film([])]
    detected = detected_at(films, 0.5)
    assert (detected.sound_films, detected.sound_calls, detected.most_sound_calls) == (2, 2, 2)


def test_a_joined_line_hits_its_pieces_but_no_pore_beside_them():
    pieces = [Label(Box(40 * n, 0, 20, 4), 0) for n in range(5)]
    scored = ScoredFilm(
        [*pieces, Label(Box(30, 9, 3, 3), 1)], [Detection(Box(0, 0, 180, 15), 0, 1)]
    )
    whole, joined = (detected_at([FilmOutcomes(scored, lines)], 0.5) for lines in ([], [0]))
    assert [(each.hits, each.false_calls) for each in (whole, joined)] == [(0, 1), (5, 0)]
