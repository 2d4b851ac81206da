"""Scores stored predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotations.labels.saving import ignored_in
from annotations.models import Snapshot, SnapshotFilm
from annotations.storage.bulk import in_batches
from pipeline.metrics import COLOURS, ScoredFilm, rank, resampled_ap50, rolled_up, weld_draws
from weldweb.experiments.calls import Called, called_films, calls_by_split
from weldweb.experiments.contrast import measure_label_levels
from weldweb.experiments.models import Evaluation, Prediction, Run
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind

Films = Evaluation.Films


class Judged(NamedTuple):
    entry: SnapshotFilm
    film: ScoredFilm


def fold_runs(run: Run) -> QuerySet[Run]:
    """The runs of all folds with this one's recipe and seed."""
    return run.study.runs.filter(recipe=run.recipe, seed=run.seed).order_by("fold")


def judged_films(run: Run, snapshot: Snapshot, split: str) -> Iterator[Judged]:
    """The films that have predictions, with their labels."""
    predictions = Prediction.objects.filter(entry__snapshot=snapshot)
    if split == Films.HELD_OUT:
        predictions = predictions.filter(run__in=fold_runs(run))
    else:
        predictions = predictions.filter(run=run, entry__split=split)
    rows = predictions.select_related("entry__revision", "entry__film", "entry__contrasts")
    return (
        Judged(
            row.entry,
            ScoredFilm.ignoring(
                snapshot.labels_of(row.entry.revision.boxes),
                row.detections,
                ignored_in(row.entry.revision.boxes),
                len(snapshot.classes),
            ),
        )
        for row in in_batches(rows.order_by("entry__name", "entry__film_id"))
    )


@job_kind("evaluate")
def evaluate_run(context: JobContext) -> None:
    run = Run.objects.get(pk=context.job.arguments["run"])
    snapshot = Snapshot.objects.get(pk=context.job.arguments["snapshot"])
    splits = [Films.TRAIN, Films.VAL, Films.TEST]
    if run.fold is not None:
        run, splits = fold_runs(run)[0], [Films.HELD_OUT]
    held_out = snapshot.films.filter(group__in=[weld for fold in run.study.folds for weld in fold])
    figures: dict[str, dict[str, Any]] = {}
    called: dict[str, Called] = {}
    for done, split in enumerate(splits):
        context.progress(done / len(splits), f"Scoring {split.label} films")
        judged = list(context.stoppable(judged_films(run, snapshot, split)))
        entries = held_out if run.fold is not None else snapshot.films.filter(split=split)
        # A score of only some of the films could flatter. The last fold to end brings the rest.
        if len(judged) == entries.count():
            for entry, _ in judged:
                context.progress(done / len(splits), "Measuring the labels' contrast")
                measure_label_levels(entry, snapshot)
            figures[split] = _figures(snapshot, judged, context)
            called[split] = called_films(snapshot, context.stoppable(judged))
    for counted, calls in calls_by_split(run.study, called).items():
        figures[counted]["calls"] = calls
    with context.writing_results():
        for scored, own in figures.items():
            run.evaluations.update_or_create(snapshot=snapshot, split=scored, defaults=own)


def _figures(snapshot: Snapshot, judged: Sequence[Judged], context: JobContext) -> dict[str, Any]:
    films = [film for _, film in judged]
    polarities = snapshot.class_polarities
    by_class = rank(len(polarities), context.stoppable(films))
    by_colour = rank(
        len(COLOURS), (rolled_up(film, polarities) for film in context.stoppable(films))
    )
    welds, weld_of_film = np.unique([entry.group for entry, _ in judged], return_inverse=True)
    labels = np.zeros((len(welds), len(polarities) + len(COLOURS)), int)
    resampled = b""
    if judged:
        np.add.at(labels, weld_of_film, np.hstack([by_class.label_counts, by_colour.label_counts]))
        draws = weld_draws(len(welds))
        parts = [resampled_ap50(own, weld_of_film.tolist(), draws) for own in (by_class, by_colour)]
        resampled = np.hstack(parts).astype("<f4").tobytes()
    return {
        "scores": asdict(by_class.scores(snapshot.class_names)),
        "roll_up": asdict(by_colour.scores(COLOURS)),
        "labels_by_weld": labels.T.tolist(),
        "resampled": resampled,
    }
