"""Steps the weights, and keeps the running average of them that is validated and saved.

Hidden convolutions follow Muon (Keller Jordan and others, 2024): momentum, with every direction
of the update given the same length. It learns more per step than AdamW, which moves the rest.
"""

import math

import torch
from ultralytics.nn.modules import Conv
from ultralytics.utils.torch_utils import ModelEMA

from pipeline.detect.presets import Preset
from pipeline.detect.yolo.network import Network, centre_first_filters

WARM_UP_SHARE = 0.05
FINAL_RATE_SHARE = 0.02
MOMENTUM = 0.9
WEIGHT_DECAY = 0.05
LARGEST_GRADIENT_NORM = 10.0
# The size of a typical AdamW update, so that one learning rate suits both.
MUON_UPDATE_RMS = 0.2
# Ultralytics averages over thousands of steps, which is longer than most of our runs.
AVERAGED_SHARE = 0.03
BATCH_NORM_MOMENTUM = 0.1


class Optimiser:
    def __init__(self, network: Network, preset: Preset) -> None:
        self.network = network
        self.preset = preset
        self.steps_taken = 0
        _, *hidden = (layer.conv.weight for layer in network.modules() if isinstance(layer, Conv))
        self.momenta = {weights: torch.zeros_like(weights) for weights in hidden}
        rest = [weights for weights in network.parameters() if weights not in self.momenta]
        self.adamw = torch.optim.AdamW(rest, betas=(MOMENTUM, 0.99), weight_decay=0, foreach=True)
        averaged_steps = max(1.0, AVERAGED_SHARE * preset.steps)
        self.average = ModelEMA(network, decay=1 - 1 / averaged_steps, tau=averaged_steps)
        # The first batch sets the statistics: their starting variance of 1 is far from a film's.
        self._set_batch_norm_momentum(1.0)

    def step(self) -> None:
        """Follows the gradients that the weights hold."""
        self.steps_taken += 1
        done = self.steps_taken / self.preset.steps
        rate_share = min(done / WARM_UP_SHARE, 1 - (1 - FINAL_RATE_SHARE) * done)
        rate = self.preset.learning_rate * rate_share
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT_NORM)
        self.adamw.param_groups[0]["lr"] = rate
        self.adamw.step()
        self._step_muon(rate)
        centre_first_filters(self.network)
        self.average.update(self.network)
        if self.steps_taken == 1:
            self._set_batch_norm_momentum(BATCH_NORM_MOMENTUM)

    def _step_muon(self, rate: float) -> None:
        with torch.no_grad():
            for weights, momentum in self.momenta.items():
                momentum.lerp_(weights.grad, 1 - MOMENTUM)
                update = _orthogonalised(weights.grad.lerp(momentum, MOMENTUM).flatten(1))
                length = rate * MUON_UPDATE_RMS * math.sqrt(max(update.shape))
                weights.mul_(1 - rate * WEIGHT_DECAY)
                weights.sub_(update.reshape(weights.shape), alpha=length)

    def _set_batch_norm_momentum(self, momentum: float) -> None:
        for layer in self.network.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = momentum


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Singular values brought near 1 by Newton-Schulz steps. The stock versions work in bfloat16,
    which most processors only emulate."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
