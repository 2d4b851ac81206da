"""The paper's three ways to train the network without its learning the examples by heart."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.detect.classic.bfgs import Vector, descend
from pipeline.detect.classic.network import Matrix, Network

Regulariser = Literal["penalty", "bayesian", "early_stopping"]

PENALTY = 2.0
"""What a squared weight costs, in squared errors."""
FIRST_BAYESIAN_PENALTY = 0.5
MOST_EVIDENCE_UPDATES = 10
SETTLED_WITHIN = 0.1
PATIENCE_STEPS = 25


class Examples(NamedTuple):
    inputs: Matrix
    targets: Matrix
    watched: NDArray[np.bool_]
    """The third that early stopping watches and doesn't fit."""


class Evidence(NamedTuple):
    """MacKay's α, β and γ."""

    weight_precision: float
    noise_precision: float
    effective_weights: float

    @property
    def penalty(self) -> float:
        return self.weight_precision / self.noise_precision


def update_evidence(
    gauss_newton: Matrix, weights: Vector, squared_error: float, error_count: int, penalty: float
) -> Evidence:
    """The precisions under which the data are likeliest, given the weights that `penalty` led to.

    `squared_error` is half the sum of squares. The Hessian is Foresee and Hagan's: β JᵀJ + α I.
    """
    curvatures = np.linalg.eigvalsh(gauss_newton).clip(0)
    effective = float((curvatures / (curvatures + penalty)).sum())
    return Evidence(
        weight_precision=max(effective, 1e-6) / max(float(weights @ weights), 1e-12),
        noise_precision=max(error_count - effective, 1) / max(2 * squared_error, 1e-6),
        effective_weights=effective,
    )


def _descent(
    start: Network, inputs: Matrix, targets: Matrix, penalty: float, steps: int
) -> Iterator[Network]:
    def objective(weights: Vector) -> tuple[float, Vector]:
        network = start.with_weights(weights.astype(inputs.dtype))
        error, gradient = network.squared_error(inputs, targets)
        value = error + penalty * float(weights @ weights) / 2
        return value / scale, (gradient + penalty * weights) / scale

    # BFGS starts from unit curvature, which this makes roughly true.
    scale = len(inputs) / 20
    yield start
    for weights in descend(objective, start.weights, steps):
        yield start.with_weights(weights.astype(inputs.dtype))


def with_penalty(
    start: Network, examples: Examples, steps: int, penalty: float = PENALTY
) -> Network:
    return deque(_descent(start, examples.inputs, examples.targets, penalty, steps), 1)[0]


def by_evidence(start: Network, examples: Examples, steps: int) -> tuple[Network, Evidence]:
    """Bayesian regularisation: takes turns at fitting the weights and setting their penalty."""
    network, penalty = start, FIRST_BAYESIAN_PENALTY
    for _ in range(MOST_EVIDENCE_UPDATES):
        network = with_penalty(network, examples, steps // 3, penalty)
        error, _ = network.squared_error(examples.inputs, examples.targets)
        curvature = network.gauss_newton(examples.inputs)
        evidence = update_evidence(
            curvature, network.weights, error, examples.targets.size, penalty
        )
        if abs(evidence.penalty / penalty - 1) < SETTLED_WITHIN:
            break
        penalty = evidence.penalty
    return with_penalty(network, examples, steps // 3, evidence.penalty), evidence


def stopped_early(start: Network, examples: Examples, steps: int) -> Network:
    """No penalty. The weights are those of the step at which the watched examples did best."""
    inputs, targets, watched = examples
    watched_inputs, watched_targets = inputs[watched], targets[watched]
    best, least_error, best_step = start, np.inf, 0
    for step, network in enumerate(_descent(start, inputs[~watched], targets[~watched], 0, steps)):
        error = np.square(network(watched_inputs) - watched_targets).sum()
        if error <= least_error:
            best, least_error, best_step = network, error, step
        elif step - best_step >= PATIENCE_STEPS:
            break
    return best


REGULARISERS: dict[Regulariser, Callable[[Network, Examples, int], Network]] = {
    "penalty": with_penalty,
    "bayesian": lambda start, examples, steps: by_evidence(start, examples, steps)[0],
    "early_stopping": stopped_early,
}
