"""Standardises the features, and keeps their principal components."""

from dataclasses import dataclass

import numpy as np

from pipeline.detect.classic.network import Matrix


@dataclass(frozen=True)
class Projection:
    mean: Matrix
    axes: Matrix
    """Features × components, with the division by each feature's deviation folded in."""

    def __call__(self, inputs: Matrix) -> Matrix:
        return np.asarray((inputs - self.mean) @ self.axes, np.float32)


class PrincipalComponents:
    def __init__(self, inputs: Matrix) -> None:
        self._mean, deviations = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float)
        # A feature that never varies here is ignored, whatever it is on a later film.
        scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 1e-6)
        standard = (inputs - self._mean) * scales
        variances, axes = np.linalg.eigh(standard.T @ standard)
        self._explained = np.cumsum(variances[::-1].clip(0))
        self._axes = scales[:, None] * axes[:, ::-1]

    def count_for(self, percent: float) -> int:
        """The fewest components that hold this much of the variance."""
        return int(np.searchsorted(self._explained, self._explained[-1] * percent / 100)) + 1

    def keeping(self, percent: float) -> Projection:
        return Projection(self._mean, self._axes[:, : self.count_for(percent)])
