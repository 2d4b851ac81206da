"""BFGS, a step at a time. SciPy's multiplies whole matrices at each step, which is far slower."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Objective = Callable[[Vector], tuple[float, Vector]]
"""Gives the value and the gradient."""

SUFFICIENT_DECREASE = 1e-4
MOST_HALVINGS = 25


def descend(objective: Objective, start: Vector, steps: int) -> Iterator[Vector]:
    """The point after each step. It ends sooner where no step leads further down."""
    point, (value, gradient) = start, objective(start)
    inverse_hessian = np.eye(len(start))
    for _ in range(steps):
        move = -inverse_hessian @ gradient
        for _ in range(MOST_HALVINGS):
            new_value, new_gradient = objective(point + move)
            if new_value < value + SUFFICIENT_DECREASE * (gradient @ move):
                break
            move /= 2
        else:
            return
        change = new_gradient - gradient
        # Only positive curvature keeps the estimate positive definite.
        if (curvature := move @ change) > 1e-14:
            carried = inverse_hessian @ change / curvature
            blend = (1 + change @ carried) / (2 * curvature) * move - carried
            inverse_hessian += np.column_stack([move, blend]) @ np.vstack([blend, move])
        point, value, gradient = point + move, new_value, new_gradient
        yield point
