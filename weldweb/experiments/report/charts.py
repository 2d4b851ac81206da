"""Line charts, laid out for the page's SVG."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from weldweb.experiments.leaderboard import Row

WIDTH, HEIGHT = 260, 170
# Told apart by dashes too, for grey printers and colour-blind eyes.
STYLES = [
    ("#0072b2", ""),
    ("#d55e00", "6 3"),
    ("#009e73", "2 2"),
    ("#cc79a7", "8 2 2 2"),
    ("#000", "1 4"),
]

Points = Sequence[tuple[float, float]]


def style_of(index: int) -> dict[str, str]:
    colour, dashes = STYLES[index % len(STYLES)]
    return {"colour": colour, "dashes": dashes}


def _chart(
    title: str, x_title: str, series: Sequence[Points], right: float, top: float
) -> dict[str, Any]:
    lines = [
        style_of(index)
        | {
            "points": " ".join(
                f"{x / right * WIDTH:.1f},{HEIGHT - y / top * HEIGHT:.1f}" for x, y in own
            )
        }
        for index, own in enumerate(series)
    ]
    return {
        "title": title,
        "x_title": x_title,
        "right": f"{right:g}",
        "top": f"{top:g}",
        "lines": lines,
    }


def precision_charts(rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    for name in rows[0].snapshot.class_names:
        curves = [
            [
                each.scores["classes"][name]["precision_curve"]
                for each in row.evaluations(row.headline)
            ]
            for row in rows
        ]
        if all(own and own[0] for own in curves):
            series = [
                list(zip(np.linspace(0, 1, 101), np.mean(own, axis=0), strict=True))
                for own in curves
            ]
            yield _chart(f"Precision: {name}", "recall", series, 1, 1)


def loss_charts(rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    for key, title in (("train_loss", "Training loss"), ("val_loss", "Validation loss")):
        series = [_mean_by_epoch(row, key) for row in rows]
        if points := [point for own in series for point in own]:
            right, top = np.ceil(np.max(points, axis=0)).tolist()
            yield _chart(title, "epoch", series, right, max(top, 1))


def _mean_by_epoch(row: Row, key: str) -> Points:
    values = defaultdict(list)
    for run in row.runs:
        for record in run.epochs:
            if record[key] is not None:
                values[record["epoch"]].append(record[key])
    return [(epoch, fmean(own)) for epoch, own in values.items()]
