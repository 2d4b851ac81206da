import shlex
from collections.abc import Collection, Sequence
from typing import Any

from django.template.loader import render_to_string

from annotations.models import Snapshot, Split
from annotations.splits.merging_classes import merge_in_words
from pipeline.detect import DEFAULT_DETECTOR, detector_named
from pipeline.detect.settings import START_FROM
from weldweb.experiments.call_wording import calls_table
from weldweb.experiments.leaderboard import Films, Row, differences_in
from weldweb.experiments.library_scoring import mapping_by_name
from weldweb.experiments.models import Study, stated_settings
from weldweb.experiments.report import charts
from weldweb.experiments.report.examples import examples
from weldweb.experiments.report.table import scored_rows
from weldweb.experiments.wording import (
    UNKNOWN_PICTURES,
    about_intervals,
    in_words,
    mapping_in_words,
    with_interval,
)


def report_html(study: Study, snapshot: Snapshot, hidden_film_ids: Collection[int] = ()) -> bytes:
    """`snapshot` is the study's own, or one that it was rescored on."""
    rows, differences = scored_rows(study, snapshot), differences_in(study, snapshot)
    is_rescored = snapshot.pk != study.snapshot_id
    unscored = study.runs.exclude(evaluation_job__state="succeeded")
    if is_rescored:
        unscored = study.runs.exclude(evaluations__snapshot=snapshot)
    entries = list(snapshot.films.select_related("film", "revision"))
    fold_of = {weld: number for number, welds in enumerate(study.folds, 1) for weld in welds}
    detector, headline = detector_named(study.detector), rows[0].headline
    context = {
        "study": study,
        "snapshot": snapshot,
        "rows": rows,
        "merged": merge_in_words(snapshot),
        "is_simulated": any(entry.film.simulated for entry in entries),
        "unscored": unscored.count(),
        "is_rescored": is_rescored,
        "comparisons": [in_words(each) for each in differences],
        "about_intervals": differences and about_intervals(differences),
        "score_tables": _score_tables(rows),
        "calls": all(row.scores[headline] for row in rows) and calls_table(rows, headline),
        "headline": Films(headline).label,
        "splits": [(split.label, snapshot.splits[split]) for split in Split],
        "legend": [charts.style_of(index) | {"name": row.name} for index, row in enumerate(rows)],
        "charts": [*charts.precision_charts(rows), *charts.loss_charts(rows)],
        "examples": list(examples(rows, hidden_film_ids)),
        "command": None if study.is_outside else _command(study, rows),
        "unknown_pictures": not study.pictures_known and UNKNOWN_PICTURES,
        "class_mapping": study.library_model and mapping_in_words(mapping_by_name(study)),
        "export_command": _export_command(snapshot),
        "detector": None if study.detector == DEFAULT_DETECTOR else detector.title,
        "chosen_title": (detector.chosen_setting or "").replace("_", " "),
        "runs": [
            (run, run.settings.get(detector.chosen_setting, ""))
            for run in study.runs.exclude(weights="")
        ],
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


def _naming(snapshot: Snapshot) -> list[str]:
    return ["--project", snapshot.project.name, "--snapshot", str(snapshot.number)]


def _export_command(snapshot: Snapshot) -> str:
    folder = f"snapshot-{snapshot.number}"
    return shlex.join(["weldweb", "export", folder, *_naming(snapshot), "--pictures", "originals"])


def _command(study: Study, rows: Sequence[Row]) -> str:
    words = ["weldweb", "compare", *_naming(study.snapshot), "--preset", study.preset]
    words += ["--detector", study.detector] * (study.detector != DEFAULT_DETECTOR)
    for key, value in stated_settings(study.detector, study.overrides).items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        words += ["--start-from", text] if key == START_FROM else ["--set", f"{key}={text}"]
    words += ["--recipes", ",".join(dict.fromkeys(row.recipe for row in rows))]
    words += ["--seeds", str(1 + max(run.seed for row in rows for run in row.runs))]
    words += ["--folds", str(len(study.folds))] * bool(study.folds)
    words += ["--bead-crop"] * study.bead_crop
    return shlex.join(words)
