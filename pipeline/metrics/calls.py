"""Round and linear defects found, and false calls, at one threshold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box, Detection
from pipeline.metrics.outcomes import FilmOutcomes
from pipeline.metrics.roll_up import one_class_each
from pipeline.metrics.scoring import ScoredFilm

THRESHOLDS = [round(step / 100, 2) for step in range(1, 100)]
UNTUNED_THRESHOLD = 0.25
PLACES_ALONG = 100


def as_inspected(film: ScoredFilm) -> FilmOutcomes:
    """An inspector sees one box however many classes the model gives it."""
    once = one_class_each(film.detections, [0] * len(film.detections))
    return FilmOutcomes(film._replace(detections=once))


class CallScores(NamedTuple):
    """All that a threshold acts on, on one film."""

    on_labels: NDArray[np.float64]
    """For each label, the best score that lands on it, or minus infinity."""
    astray: NDArray[np.float64]

    @classmethod
    def of(cls, outcomes: FilmOutcomes) -> "CallScores":
        scores = [each.score for each in outcomes.film.detections]
        return cls(
            np.array([-np.inf if i is None else scores[i] for i in outcomes.best_touching], float),
            np.array([scores[index] for index in outcomes.astray], float),
        )


def hits_and_false_calls(films: Sequence[CallScores]) -> tuple[list[int], list[int]]:
    """At each of THRESHOLDS."""

    def reaching(parts: Iterable[NDArray[np.float64]]) -> list[int]:
        scores = np.sort(np.concatenate([np.empty(0), *parts]))
        return list((len(scores) - np.searchsorted(scores, THRESHOLDS)).tolist())

    return reaching(film.on_labels for film in films), reaching(film.astray for film in films)


def balanced_threshold(films: Sequence[CallScores]) -> float | None:
    """The one with the best F1. None if no defect is hit at any."""
    defects = sum(len(film.on_labels) for film in films)
    f1 = {
        threshold: 2 * hits / (hits + defects + false_calls)
        for threshold, hits, false_calls in zip(
            THRESHOLDS, *hits_and_false_calls(films), strict=True
        )
        if hits
    }
    return max(f1, key=f1.__getitem__, default=None)


class CalledFilm(NamedTuple):
    scores: CallScores
    found_from: list[float]
    """For each label, the highest threshold at which it is found."""
    is_linear: Sequence[bool]
    is_sound: bool
    metres: float | None

    @classmethod
    def of(cls, film: ScoredFilm, is_linear: Sequence[bool], metres: float | None) -> "CalledFilm":
        audible = [each for each in film.detections if each.score >= THRESHOLDS[0]]
        outcomes = as_inspected(film._replace(detections=audible))
        scores = CallScores.of(outcomes)
        found_from = scores.on_labels.tolist()
        for label in np.flatnonzero(is_linear).tolist():
            landing = [outcomes.film.detections[index] for index in outcomes.touching[label]]
            found_from[label] = _half_covered_from(film.labels[label].box, landing)
        return cls(scores, found_from, is_linear, outcomes.is_sound, metres)


def _half_covered_from(line: Box, landing: Sequence[Detection]) -> float:
    """A box round one pore or one dark spot in a long crack has not found the crack."""
    along = int(line.height > line.width)
    places = line[along] + line[2 + along] * (np.arange(PLACES_ALONG) + 0.5) / PLACES_ALONG
    best = np.full(PLACES_ALONG, -np.inf)
    for box, _, score in reversed(landing):
        best[(box[along] <= places) & (places <= box[along] + box[2 + along])] = score
    return float(np.sort(best)[PLACES_ALONG // 2])


def count_calls(films: Iterable[tuple[CalledFilm, float]]) -> dict[str, float]:
    """Each film at its own threshold."""
    names = ["round_defects", "round_found", "linear_defects", "linear_found"]
    names += ["films", "false_calls", "sound_films", "sound_false_calls"]
    counts: dict[str, float] = dict.fromkeys(
        [*names, "scaled_films", "scaled_false_calls", "metres"], 0
    )
    for (scores, found_from, is_linear, is_sound, metres), threshold in films:
        for score, linear in zip(found_from, is_linear, strict=True):
            shape = "linear" if linear else "round"
            counts[f"{shape}_defects"] += 1
            counts[f"{shape}_found"] += score >= threshold
        false_calls = int((scores.astray >= threshold).sum())
        for kind, is_one in (("", True), ("sound_", is_sound), ("scaled_", bool(metres))):
            counts[f"{kind}films"] += is_one
            counts[f"{kind}false_calls"] += is_one * false_calls
        counts["metres"] += metres or 0
    return counts
