"""Folds the runs of each configuration into a row. Only what one snapshot scored is compared."""

import hashlib
import json
import math
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import Prefetch
from numpy.typing import NDArray

from annotations.models import Snapshot
from pipeline.errors import InputError
from pipeline.metrics import COLOURS, Difference, Sample, class_comparisons, difference, estimate
from weldweb.experiments.calls import mean_calls
from weldweb.experiments.models import Evaluation, Run, Study, StudyKind
from weldweb.experiments.row_names import name_rows

Films = Evaluation.Films
Counts = NDArray[np.int64]


@dataclass
class Row:
    """One configuration on one snapshot."""

    key: str
    snapshot: Snapshot
    name: str = ""
    """Tells it from the rows that it is shown with."""
    by_seed: dict[int, dict[str, Evaluation]] = field(default_factory=dict)
    labels_by_weld: dict[str, Counts] = field(default_factory=dict)
    """For each split, classes and then colours × welds."""

    @property
    def runs(self) -> list[Run]:
        return [next(iter(own.values())).run for own in self.by_seed.values()]

    @property
    def study(self) -> Study:
        return self.runs[-1].study

    @property
    def recipe(self) -> str:
        return self.runs[-1].name

    @property
    def is_outside(self) -> bool:
        return self.study.is_outside

    @property
    def leaks(self) -> bool:
        """Cross-validation goes by welds whatever the split."""
        return self.snapshot.leaks and not self.study.folds

    @property
    def headline(self) -> str:
        return Films.HELD_OUT.value if self.study.folds else Films.TEST.value

    @property
    def train_seconds(self) -> float | None:
        return _mean(run.train_seconds for run in self.runs)

    @property
    def seconds_per_film(self) -> float | None:
        return _mean(run.settings.get("seconds_per_film") for run in self.runs)

    def evaluations(self, split: str) -> list[Evaluation]:
        return [own[split] for own in self.by_seed.values() if split in own]

    @cached_property
    def _resampled(self) -> dict[str, NDArray[np.float32]]:
        """For each split, classes and then colours × seeds × resamples."""
        width = len(self.snapshot.classes) + len(COLOURS)
        return {
            split: np.stack(
                [np.frombuffer(e.resampled, "<f4").reshape(-1, width).T for e in own], 1
            ).copy()
            for split in Films.values
            if (own := self.evaluations(split))
        }

    def sample(self, split: str, column: int | None) -> tuple[Sample, Counts] | None:
        """A figure and its labels in each weld. Columns are classes, then colours; None is mAP."""
        evaluations, names = self.evaluations(split), self.snapshot.class_names
        values = [_figure(each, names, column) for each in evaluations]
        if not values or None in values:
            return None
        stacked = self._resampled[split]
        labels = self.labels_by_weld[split]
        if column is not None:
            return Sample(values, stacked[column], self.is_outside), labels[column]
        with warnings.catch_warnings(action="ignore"):  # A resample may draw no label at all.
            resampled = np.nanmean(stacked[: len(names)], axis=0)
        return Sample(values, resampled, self.is_outside), labels[: len(names)].sum(axis=0)

    def figure(self, split: str, column: int | None) -> dict[str, Any]:
        sampled = self.sample(split, column)
        if sampled is None:
            return {"value": None, "low": None, "high": None, "labels": 0, "welds": 0}
        sample, labels = sampled
        counts = {"labels": int(labels.sum()), "welds": int(np.count_nonzero(labels))}
        return estimate(sample, labels)._asdict() | counts

    @cached_property
    def scores(self) -> dict[str, Any]:
        return {
            split: self._scores(split) if self.evaluations(split) else None
            for split in Films.values
        }

    def _scores(self, split: str) -> dict[str, Any]:
        names, evaluations = self.snapshot.class_names, self.evaluations(split)
        figures = [self.figure(split, column) for column in range(len(names) + len(COLOURS))]
        return {
            "map50": self.figure(split, None),
            "map50_95": _mean(each.scores["map50_95"] for each in evaluations),
            "classes": dict(zip(names, figures, strict=False)),
            "roll_up": dict(zip(COLOURS, figures[len(names) :], strict=True)),
            "seeds": [
                {"seed": e.run.seed, "run": e.run_id, "evaluation": e.pk, "scores": e.scores}
                for e in evaluations
            ],
            "calls": mean_calls(evaluations),
        }


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known else None


def _figure(evaluation: Evaluation, names: Sequence[str], column: int | None) -> Any:
    if column is None:
        return evaluation.scores["map50"]
    if column < len(names):
        return evaluation.scores["classes"][names[column]]["ap50"]
    return evaluation.roll_up["classes"][COLOURS[column - len(names)]]["ap50"]


def _configuration(run: Run) -> str:
    study = run.study
    preset = study.kind if study.is_outside else study.preset
    settings = [study.snapshot_id, preset, study.bead_crop, len(study.folds)]
    if study.library_model_id:
        settings += [study.library_model_id, study.class_mapping]
    # Saved addresses hold the keys of YOLO's rows, which don't name it.
    settings += [study.detector] * (study.detector != "yolo")
    settings += [study.settings] * bool(study.overrides)
    identity = json.dumps(
        [*settings, run.name, run.recipe_parameters, run.versions], sort_keys=True
    )
    return hashlib.sha256(identity.encode()).hexdigest()[:12]


def rows_of(snapshot: Snapshot, study: Study | None = None) -> list[Row]:
    """Best on validation films first, so that picking the top row doesn't flatter its test score.

    A seed that was trained twice counts once: it is the same model, and no further evidence.
    """
    runs = Prefetch(
        "run", Run.objects.defer("epochs").prefetch_related("study__snapshot", "study__start_from")
    )
    evaluations = snapshot.evaluations.defer("labels_by_weld").prefetch_related(runs)
    rows: dict[str, Row] = {}
    # Sorted here, since the database would copy each long row to do it.
    wanted = evaluations.filter(run__study=study) if study else evaluations
    for each in sorted(wanted, key=lambda each: each.run_id):
        key = _configuration(each.run)
        own = rows.setdefault(key, Row(key, snapshot)).by_seed.setdefault(each.run.seed, {})
        own[each.split] = each
    _add_labels(rows.values())
    for key, name in name_rows(snapshot, {key: row.runs[-1] for key, row in rows.items()}).items():
        rows[key].name = name

    def standing(row: Row) -> tuple[bool, float]:
        ranked_on = row.evaluations(Films.HELD_OUT) or row.evaluations(Films.VAL)
        return bool(row.study.folds), -(_mean(each.scores["map50"] for each in ranked_on) or 0)

    return sorted(rows.values(), key=standing)


def remembered_rows(snapshot: Snapshot, study: Study | None = None) -> list[Row]:
    """`rows_of`, worked out again only when a run is scored or counted. Change none of them."""
    scored = frozenset(snapshot.evaluations.values_list("pk", flat=True))
    uncounted = snapshot.evaluations.filter(calls__isnull=True).count()
    return _rows_given(snapshot, study, (snapshot.created_at, scored, uncounted))


@lru_cache(maxsize=4)
def _rows_given(snapshot: Snapshot, study: Study | None, _contents: Hashable) -> list[Row]:
    return rows_of(snapshot, study)


def _add_labels(rows: Iterable[Row]) -> None:
    """A split's labels are the same for all rows, and long, so they are read once."""
    chosen: dict[tuple[str, int | None], int] = {}
    wanted = []
    for row in rows:
        for split in Films.values:
            for each in row.evaluations(split)[:1]:
                # Which welds are held out is for each study to say.
                films = split, each.run.study_id if split == Films.HELD_OUT else None
                wanted.append((row, split, chosen.setdefault(films, each.pk)))
    stored = Evaluation.objects.filter(pk__in=chosen.values()).values_list("pk", "labels_by_weld")
    labels = {pk: np.array(counts, np.int64) for pk, counts in stored}
    for row, split, pk in wanted:
        row.labels_by_weld[split] = labels[pk]


def row_with(rows: Sequence[Row], key: str) -> Row:
    row = next((row for row in rows if row.key == key), None)
    if row is None:
        raise InputError(f"The leaderboard has no row {key!r}.")
    return row


def _pairs_among(rows: Sequence[Row]) -> int:
    """How many pairs of recipes the rows' studies compare, counting those still to be scored.

    The library's models count as one study, or trying many would turn up a winner by chance.
    """
    runs = Run.objects.filter(study__in={run.study_id for row in rows for run in row.runs})
    settings = ("snapshot", "detector", "preset", "bead_crop", "model_name", "overrides")
    others = runs.exclude(study__kind=StudyKind.LIBRARY)
    tried = others.values_list("recipe", *(f"study__{name}" for name in settings))
    count = len({json.dumps(each, sort_keys=True) for each in tried})
    if any(row.study.kind == StudyKind.LIBRARY for row in rows):
        scored = rows[0].snapshot.evaluations.filter(run__study__kind=StudyKind.LIBRARY)
        count += scored.values("run").distinct().count()
    return max(math.comb(count, 2), 1)


def _head_start(first: Row, second: Row) -> str:
    """The starter has seen several recipes alike. Any other model has learnt one's pictures."""
    models = dict.fromkeys(m.title for row in (first, second) if (m := row.study.start_from))
    if not models or first.runs[-1].recipe_parameters == second.runs[-1].recipe_parameters:
        return ""
    return (
        f"Starting from {' or '.join(models)} favours a recipe that is like the one it learnt on, "
        "so this is no fair test of recipes."
    )


def compare_rows(first: Row, second: Row, split: str | None = None) -> dict[str, Any]:
    """The first less the second: in mAP50, and in each class's AP50.

    The comparisons of mAP50 share one error rate among all the pairs of a study.
    """
    split = split or first.headline
    if not (first.evaluations(split) and second.evaluations(split)):
        raise InputError("These two were not scored on the same films, so they can't be compared.")
    names, pairs = first.snapshot.class_names, _pairs_among([first, second])
    per_class = class_comparisons(pairs, list(first.labels_by_weld[split][: len(names)]))

    def of(column: int | None, comparisons: int) -> dict[str, Any]:
        one, other = first.sample(split, column), second.sample(split, column)
        if one is None or other is None:
            figure = dict.fromkeys(("value", "low", "high"))
            return figure | {"verdict": "cannot tell", "advice": "These films have no such label."}
        result = difference(one[0], other[0], one[1], comparisons)
        if first.leaks:
            advice = "The split leaks, so this may measure memory. Use a repaired snapshot."
            result = Difference(result.estimate, "cannot tell", advice)
        advice = f"{result.advice} {_head_start(first, second)}".strip()
        return result.estimate._asdict() | {"verdict": result.conclusion, "advice": advice}

    classes = {name: of(column, per_class) for column, name in enumerate(names)}
    return {"split": split, "pairs": pairs, "map50": of(None, pairs), "classes": classes}


def rows_as_asked(study: Study, snapshot: Snapshot | None = None) -> list[Row]:
    """In the order in which the recipes were asked for. By default, on the study's own snapshot."""
    return sorted(rows_of(snapshot or study.snapshot, study), key=lambda row: row.runs[0].pk)


def differences_in(study: Study, snapshot: Snapshot | None = None) -> list[dict[str, Any]]:
    """Each of the study's recipes against each one before it."""
    rows = rows_as_asked(study, snapshot)
    return [
        {"recipe": later.recipe, "against": earlier.recipe}
        | {"name": later.name, "against_name": earlier.name}
        | compare_rows(later, earlier)
        for index, later in enumerate(rows)
        for earlier in rows[:index]
    ]
