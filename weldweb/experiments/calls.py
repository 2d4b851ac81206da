"""What a run's own detections come to: defects found by shape, and false calls."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from django.db import models

from annotations.labels.saving import box_of, defects_in
from annotations.models import Snapshot, SnapshotFilm
from annotations.models.snapshots import members_of
from pipeline.metrics import ScoredFilm
from pipeline.metrics.calls import UNTUNED_THRESHOLD, CalledFilm, balanced_threshold, count_calls
from pipeline.metrics.shape import is_plainly_linear, looks_linear
from pipeline.metrics.weld_length import weld_length_m
from pipeline.preprocess import RECIPES
from weldweb.experiments.contrast import is_dark_defect
from weldweb.experiments.models import Evaluation, LabelContrasts, Study
from weldweb.experiments.preprocessing import cached_picture

Films = Evaluation.Films
Called = list[tuple[str, CalledFilm]]
"""Each film with its weld."""


class ThresholdSource(models.TextChoices):
    VALIDATION = "validation", "chosen on validation films"
    OTHER_FOLDS = "other_folds", "chosen on the other folds"
    UNTUNED = "untuned", "not tuned"


def metres_of(entry: SnapshotFilm) -> float | None:
    return weld_length_m(entry.film.width, entry.film.height, entry.weld_region, entry.mm_per_px)


def _linear_labels(entry: SnapshotFilm, snapshot: Snapshot) -> list[bool]:
    """Worked out once, and kept beside the labels' contrast. Merging classes changes none."""
    if hasattr(entry, "contrasts") and entry.contrasts.is_linear is not None:
        return list(entry.contrasts.is_linear)
    classes = {own["id"]: own for each in snapshot.classes for own in members_of(each)}
    raw = cache(lambda: cached_picture(entry.film, RECIPES["raw"], entry)[..., 0])
    is_linear = []
    for stored in defects_in(entry.revision.boxes):
        box, own = box_of(stored), classes[stored["class_id"]]
        is_linear.append(
            is_plainly_linear(box, own["name"])
            or looks_linear(raw(), box, is_dark_defect(own["polarity"], raw(), box))
        )
    LabelContrasts.objects.filter(entry=entry).update(is_linear=is_linear)
    return is_linear


def called_films(snapshot: Snapshot, judged: Iterable[tuple[SnapshotFilm, ScoredFilm]]) -> Called:
    return [
        (entry.group, CalledFilm.of(film, _linear_labels(entry, snapshot), metres_of(entry)))
        for entry, film in judged
    ]


def calls_by_split(study: Study, called: Mapping[str, Called]) -> dict[str, dict[str, Any]]:
    """For `Evaluation.calls`. No test or held-out film has a say in its own threshold."""
    if study.folds:
        return {split: _across_folds(study.folds, own) for split, own in called.items()}
    tuned = balanced_threshold([film.scores for _, film in called.get(Films.VAL, [])])
    threshold = tuned or UNTUNED_THRESHOLD
    source = ThresholdSource.VALIDATION if tuned else ThresholdSource.UNTUNED
    return {
        split: _stored([(film, threshold) for _, film in own], [threshold], source)
        for split, own in called.items()
    }


def _across_folds(folds: Sequence[Sequence[str]], called: Called) -> dict[str, Any]:
    fold_of = {weld: index for index, welds in enumerate(folds) for weld in welds}
    tuned = [
        balanced_threshold([film.scores for weld, film in called if fold_of[weld] != index])
        for index in range(len(folds))
    ]
    thresholds = [each or UNTUNED_THRESHOLD for each in tuned]
    source = ThresholdSource.OTHER_FOLDS if all(tuned) else ThresholdSource.UNTUNED
    return _stored([(film, thresholds[fold_of[weld]]) for weld, film in called], thresholds, source)


def _stored(
    films: Iterable[tuple[CalledFilm, float]], thresholds: list[float], source: ThresholdSource
) -> dict[str, Any]:
    return {"counts": count_calls(films), "thresholds": thresholds, "source": source.value}


def mean_calls(evaluations: Sequence[Evaluation]) -> dict[str, Any] | None:
    """Over seeds. None until all are counted, since a mean of only some could flatter."""
    seeds = [each.calls for each in evaluations if each.calls]
    if len(seeds) < len(evaluations):
        return None
    counts = dict(seeds[0]["counts"])
    for name in counts:
        if name.endswith(("found", "false_calls")):
            counts[name] = fmean(seed["counts"][name] for seed in seeds)

    def ratio(part: str, whole: str) -> float | None:
        return counts[part] / counts[whole] if counts[whole] else None

    thresholds = [threshold for seed in seeds for threshold in seed["thresholds"]]
    sources = {seed["source"] for seed in seeds}
    return counts | {
        "round_share": ratio("round_found", "round_defects"),
        "linear_share": ratio("linear_found", "linear_defects"),
        "false_calls_per_metre": ratio("scaled_false_calls", "metres"),
        "false_calls_per_film": ratio("false_calls", "films"),
        "false_calls_per_sound_film": ratio("sound_false_calls", "sound_films"),
        "least_threshold": min(thresholds),
        "greatest_threshold": max(thresholds),
        "threshold_source": sources.pop() if len(sources) == 1 else ThresholdSource.UNTUNED.value,
    }


FIGURES = [
    *("round_share", "round_found", "round_defects"),
    *("linear_share", "linear_found", "linear_defects"),
    *("false_calls_per_metre", "metres", "false_calls_per_film"),
    *("false_calls_per_sound_film", "sound_films"),
    *("least_threshold", "greatest_threshold", "threshold_source"),
]
"""Those of `mean_calls` that a spreadsheet gets."""
