import shlex
from collections.abc import Collection, Sequence
from typing import Any

from django.template.loader import render_to_string

from annotations.models import Split
from weldweb.experiments.leaderboard import Films, Row, differences_in
from weldweb.experiments.models import OUTSIDE, DetectorName, Study
from weldweb.experiments.report import charts
from weldweb.experiments.report.examples import examples
from weldweb.experiments.report.table import scored_rows
from weldweb.experiments.wording import in_words, with_interval


def report_html(study: Study, hidden_film_ids: Collection[int] = ()) -> bytes:
    rows, snapshot = scored_rows(study), study.snapshot
    entries = list(snapshot.films.select_related("film", "revision"))
    fold_of = {weld: number for number, welds in enumerate(study.folds, 1) for weld in welds}
    context = {
        "study": study,
        "snapshot": snapshot,
        "rows": rows,
        "is_simulated": any(entry.film.simulated for entry in entries),
        "unscored": study.runs.exclude(evaluation_job__state="succeeded").count(),
        "verdicts": [in_words(each) for each in differences_in(study)],
        "score_tables": _score_tables(rows),
        "splits": [(split.label, snapshot.splits[split]) for split in Split],
        "legend": [charts.style_of(index) | {"name": row.recipe} for index, row in enumerate(rows)],
        "charts": [*charts.precision_charts(rows), *charts.loss_charts(rows)],
        "examples": list(examples(rows, hidden_film_ids)),
        "command": None if study.preset == OUTSIDE else _command(study, rows),
        "runs": study.runs.exclude(weights=""),
        "first_run": rows[0].runs[0],
        "films": [
            (entry, fold_of.get(entry.group, Split.TRAIN) if fold_of else entry.split)
            for entry in entries
        ],
    }
    return render_to_string("report.html", context).encode()


def _score_tables(rows: Sequence[Row]) -> list[dict[str, Any]]:
    scores = [row.scores for row in rows]
    tables = []
    for split in (Films.HELD_OUT, Films.TEST, Films.VAL, Films.TRAIN):
        columns = [own[split] for own in scores]
        if all(columns):
            figures = [[own["map50"], *own["classes"].values()] for own in columns]
            names = ["mAP50", *rows[0].snapshot.class_names]
            lines = [
                {"name": name, "counts": across[0], "cells": list(map(with_interval, across))}
                for name, across in zip(names, zip(*figures, strict=True), strict=True)
            ]
            tables.append({"films": split.label, "lines": lines})
    return tables


def _command(study: Study, rows: Sequence[Row]) -> str:
    words = ["weldweb", "compare", "--project", study.project.name, "--preset", study.preset]
    words += ["--detector", study.detector] * (study.detector != DetectorName.YOLO)
    words += ["--recipes", ",".join(row.recipe for row in rows)]
    words += ["--seeds", str(1 + max(run.seed for row in rows for run in row.runs))]
    words += ["--folds", str(len(study.folds))] * bool(study.folds)
    words += ["--bead-crop"] * study.bead_crop + ["--keep-leaks"] * study.snapshot.leaks
    return shlex.join(words)
