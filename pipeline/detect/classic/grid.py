"""The paper's measures of a network: correlation with the targets, and a confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from pipeline.detect.classic.network import Matrix
from pipeline.detect.classic.regularisers import Regulariser


@dataclass(frozen=True)
class Cell:
    """One setting, as it did on the validation films' candidates."""

    regulariser: Regulariser
    percent: float
    units: int
    inputs: int
    correlations: list[float | None]
    """For each class and then "no defect". None where every target is the same."""
    mean: float


@dataclass(frozen=True)
class Grid:
    cells: list[Cell]
    chosen: int
    confusion: list[list[int]]
    """Of the final model: true classes × the classes it gave, "no defect" last in both."""


def correlations(outputs: Matrix, targets: Matrix) -> list[float | None]:
    """Pearson's, for each column. An output that never varies tells nothing, and gets 0."""
    said, true = (each - each.mean(axis=0, dtype=float) for each in (outputs, targets))
    norms = np.sqrt((said**2).sum(axis=0) * (true**2).sum(axis=0)).clip(1e-12)
    values = ((said * true).sum(axis=0) / norms).round(4).tolist()
    varies = np.ptp(targets, axis=0) > 0
    return [value if known else None for value, known in zip(values, varies, strict=True)]


def mean_of_known(values: Sequence[float | None]) -> float:
    return round(fmean(value for value in values if value is not None), 4)


def confusion(outputs: Matrix, targets: Matrix) -> list[list[int]]:
    counts = np.zeros((targets.shape[1],) * 2, int)
    np.add.at(counts, (targets.argmax(axis=1), outputs.argmax(axis=1)), 1)
    return [row.tolist() for row in counts]
