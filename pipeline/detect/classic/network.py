"""One hidden layer of tanh units and linear outputs, with its squared error and derivatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.detect.classic.bfgs import Vector

Matrix = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Network:
    hidden: Matrix
    """(Inputs + 1) × units. The last row holds the biases, as it does in `output`."""
    output: Matrix

    @classmethod
    def random(cls, inputs: int, units: int, outputs: int, rng: np.random.Generator) -> "Network":
        hidden = rng.normal(0, 0.7 / np.sqrt(inputs + 1), (inputs + 1, units))
        return cls(hidden, rng.normal(0, 0.1 / np.sqrt(units), (units + 1, outputs)))

    @classmethod
    def averaging(cls, members: "Sequence[Network]") -> "Network":
        """One wider network whose outputs are the mean of theirs."""
        biases = np.sum([member.output[-1] for member in members], axis=0)
        output = np.vstack([*(member.output[:-1] for member in members), biases])
        return cls(np.hstack([member.hidden for member in members]), output / len(members))

    @property
    def weights(self) -> Vector:
        return np.concatenate([self.hidden.ravel(), self.output.ravel()], dtype=float)

    def with_weights(self, weights: Matrix) -> "Network":
        hidden, output = weights[: self.hidden.size], weights[self.hidden.size :]
        return Network(hidden.reshape(self.hidden.shape), output.reshape(self.output.shape))

    def activations(self, inputs: Matrix) -> Matrix:
        sums: Matrix = inputs @ self.hidden[:-1]
        sums += self.hidden[-1]
        return np.tanh(sums, out=sums)

    def __call__(self, inputs: Matrix) -> Matrix:
        return np.asarray(self.activations(inputs) @ self.output[:-1] + self.output[-1])

    def squared_error(self, inputs: Matrix, targets: Matrix) -> tuple[float, Vector]:
        """Half the sum of squared errors, and its gradient by back-propagation."""
        active = self.activations(inputs)
        errors = active @ self.output[:-1] + self.output[-1] - targets
        back = errors @ self.output[:-1].T
        back *= 1 - active * active
        ones = np.ones(len(inputs), inputs.dtype)
        parts = (inputs.T @ back, ones @ back, active.T @ errors, ones @ errors)
        gradient = np.concatenate([part.ravel() for part in parts], dtype=float)
        return float(np.square(errors).sum(dtype=float)) / 2, gradient

    def gauss_newton(self, inputs: Matrix) -> NDArray[np.float64]:
        """JᵀJ, where J has each output's derivative by each weight for each example.

        Outputs share the hidden layer, so J is never built: its blocks have common factors.
        """
        active, ones = self.activations(inputs), np.ones((len(inputs), 1), inputs.dtype)
        slopes = np.hstack([inputs, ones])[:, :, None] * (1 - active * active)[:, None, :]
        slopes, fed = slopes.reshape(len(inputs), -1), np.hstack([active, ones])
        onward = np.tile(self.output[:-1], (len(self.hidden), 1))
        hidden = (slopes.T @ slopes) * (onward @ onward.T)
        mixed = ((slopes.T @ fed)[:, :, None] * onward[:, None, :]).reshape(len(onward), -1)
        output = np.kron(fed.T @ fed, np.eye(self.output.shape[1]))
        return np.block([[hidden, mixed], [mixed.T, output]]).astype(float)
