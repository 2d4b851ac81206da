"""An evaluation seen at one threshold: confusion, misses against false calls, and rates."""

from bisect import bisect_right
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from annotations.models import SnapshotFilm
from annotations.models.films import SIZE_STEPS
from pipeline.metrics import FilmOutcomes, ScoredFilm, fit_rate_curve, one_class_each, rank
from pipeline.metrics.scoring import RECALL_STEPS
from weldweb.experiments.contrast import LEVELS
from weldweb.experiments.evaluation import judged_films
from weldweb.experiments.models import Evaluation

THRESHOLDS = [round(step / 100, 2) for step in range(1, 100)]
UNTUNED_THRESHOLD = 0.25


@dataclass(frozen=True)
class Seen:
    """One film of an evaluation."""

    entry: SnapshotFilm
    strict: FilmOutcomes

    @cached_property
    def lenient(self) -> FilmOutcomes:
        """An inspector sees one box however many classes the model gives it."""
        labels, detections, ignored = self.strict.film
        return FilmOutcomes(
            ScoredFilm(labels, one_class_each(detections, [0] * len(detections)), ignored)
        )

    @property
    def levels(self) -> list[int]:
        return list(self.entry.contrasts.levels)

    @property
    def length_px(self) -> float:
        """Of the weld: the longer side of its region, or of the film."""
        region, film = self.entry.weld_region, self.entry.film
        return max(region.bounds[2:]) if region else max(film.width, film.height)


class Analysis:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        judged = list(judged_films(evaluation.run, evaluation.snapshot, evaluation.split))
        self.films = [Seen(entry, FilmOutcomes(film)) for entry, film in judged]
        has_scale = bool(judged) and all(entry.mm_per_px for entry, _ in judged)
        self.size_unit = "mm" if has_scale else "px"
        self.sizes_at_detector = has_scale and any(e.film.scale_at_detector for e, _ in judged)
        self.size_steps = SIZE_STEPS[self.size_unit]

    def size_of(self, seen: Seen, label: int) -> float:
        scale = seen.entry.mm_per_px if self.size_unit == "mm" else None
        return max(seen.strict.film.labels[label].box[2:]) * (scale or 1)

    def size_step_of(self, seen: Seen, label: int) -> int:
        return bisect_right(self.size_steps, self.size_of(seen, label)) - 1

    @cached_property
    def operating_points(self) -> list[dict[str, Any]]:
        hit_scores, astray_scores = [], []
        for seen in self.films:
            scores = [each.score for each in seen.lenient.film.detections]
            hit_scores += [-np.inf if i is None else scores[i] for i in seen.lenient.best_touching]
            astray_scores += [scores[index] for index in seen.lenient.astray]
        metres = sum(s.length_px * (s.entry.mm_per_px or 0) for s in self.films) / 1000
        misses = np.searchsorted(np.sort(hit_scores), THRESHOLDS).tolist()
        quiet = np.searchsorted(np.sort(astray_scores), THRESHOLDS).tolist()
        return [
            {
                "threshold": threshold,
                "hits": len(hit_scores) - missed,
                "misses": missed,
                "false_calls": (false_calls := len(astray_scores) - below),
                "false_calls_per_film": false_calls / max(len(self.films), 1),
                "false_calls_per_metre": false_calls / metres if self.size_unit == "mm" else None,
            }
            for threshold, missed, below in zip(THRESHOLDS, misses, quiet, strict=True)
        ]

    @cached_property
    def usual_threshold(self) -> float:
        """The best balance of misses and false calls on validation films, never on test films."""
        own = self.evaluation
        validation = own.run.evaluations.filter(snapshot=own.snapshot, split="val").first()
        points = analysis_of(validation).operating_points if validation else []
        useful = [point for point in points if point["hits"]]
        best = max(useful, key=_f1, default={"threshold": UNTUNED_THRESHOLD})
        return float(best["threshold"])

    @cached_property
    def scores_at_recall(self) -> dict[str, list[float | None]]:
        """For each point of a class's precision curve, the threshold that reaches it."""
        names = self.evaluation.snapshot.class_names
        ranking = rank(len(names), (seen.strict.film for seen in self.films))
        curves = {}
        for index, name in enumerate(names):
            scores = ranking.confidences[(ranking.classes == index) & ranking.hits[0]].tolist()
            recall = np.arange(1, len(scores) + 1) / max(ranking.label_counts[:, index].sum(), 1)
            curves[name] = [[*scores, None][at] for at in np.searchsorted(recall, RECALL_STEPS)]
        return curves

    def confusion(self, threshold: float) -> list[list[int]]:
        """Rows are labels' classes and columns the model's. The last of each is the background."""
        background = len(self.evaluation.snapshot.classes)
        matrix = np.zeros((background + 1, background + 1), int)
        for seen in self.films:
            labels, detections, _ = seen.strict.film
            for label, found in seen.strict.strict(threshold):
                row = background if label is None else labels[label].class_index
                matrix[row, background if found is None else detections[found].class_index] += 1
        return list(matrix.tolist())

    def rates(self, threshold: float) -> dict[str, Any]:
        defects = [
            (seen, label, found is not None)
            for seen in self.films
            for label, found in seen.lenient.lenient(threshold)
            if label is not None
        ]
        by_size = Counter((self.size_step_of(seen, label), hit) for seen, label, hit in defects)
        by_level = Counter((seen.levels[label], hit) for seen, label, hit in defects)
        sizes = [self.size_of(seen, label) for seen, label, _ in defects]
        return {
            "by_size": [_rate(by_size, step) for step in range(len(self.size_steps))],
            "by_level": [_rate(by_level, level) for level in LEVELS],
            "curve": asdict(fit_rate_curve(sizes, [hit for *_, hit in defects])),
        }


def _f1(point: dict[str, Any]) -> float:
    return float(2 * point["hits"] / (2 * point["hits"] + point["misses"] + point["false_calls"]))


def _rate(counts: Counter[tuple[int, bool]], key: int) -> dict[str, int]:
    return {"hits": counts[key, True], "defects": counts[key, True] + counts[key, False]}


@lru_cache(maxsize=8)
def analysis_of(evaluation: Evaluation) -> Analysis:
    """Kept, since a slider asks again and again and an evaluation never changes."""
    return Analysis(evaluation)
