"""The loss, and the training loop."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cross_entropy,
    interpolate,
    max_pool2d,
    softplus,
)

from pipeline.detect.muon import MOMENTUM, muon_step
from pipeline.detect.segmenter.training.examples import new_example
from pipeline.detect.segmenter.training.network import UNet, weights_in
from pipeline.simulate.scenes import DEFECT_KINDS

BATCH = 6
POOL_SIZE = 60
STEPS_PER_SCENE = 3
LEARNING_RATE = 0.004
RESUMED_RATE_SHARE = 0.6
WARM_UP_STEPS = 60
DECAY_SHARE = 0.7
AVERAGED_STEPS = 150
LARGEST_GRADIENT_NORM = 2.0
GAINS = {"pixels": 10, "peaks": 3, "kinds": 2, "markers": 1.5}
PEAK_CELLS = 8
"""The side of a square in which only the highest score counts."""
MISS_WEIGHT = 0.6
LEAST_COVER = 0.3
RULED_OUT = 30


def losses(outputs: tuple[Tensor, ...], defect: Tensor, kind: Tensor, marker: Tensor) -> Tensor:
    defects, kinds, markers = outputs
    cover, weight = defect[:, :1], defect[:, 1:]
    of_kinds = cross_entropy(kinds, kind[:, 0].long(), ignore_index=-1, reduction="none")
    terms = {
        "pixels": binary_cross_entropy_with_logits(defects, cover, weight),
        "peaks": _peak_loss(defects, cover, weight),
        "kinds": (of_kinds * max_pool2d(weight, 2)[:, 0]).mean(),
        "markers": binary_cross_entropy_with_logits(markers, marker),
    }
    return torch.stack([GAINS[name] * term for name, term in terms.items()])


def _peak_loss(logits: Tensor, cover: Tensor, weight: Tensor) -> Tensor:
    """A reader minds a false call or a miss, however few pixels it has."""
    is_defect = cover > LEAST_COVER
    has_defect = max_pool2d(cover, PEAK_CELLS) > LEAST_COVER
    misses = softplus(-max_pool2d(logits - RULED_OUT * ~is_defect, PEAK_CELLS))[has_defect]
    unsure = max_pool2d(torch.maximum(cover, 1 - weight), 2)
    is_near = interpolate(max_pool2d(unsure, 3, 1, 1), scale_factor=2.0) > 0
    false_calls = softplus(max_pool2d(logits - RULED_OUT * is_near, PEAK_CELLS))
    return (MISS_WEIGHT * misses.sum() + false_calls.sum()) / has_defect.numel()


def training(steps: int, seed: int, start: Path | None = None) -> Iterator[tuple[UNet, float]]:
    """After each step, the running average of the network, and the step's loss."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network = UNet(len(DEFECT_KINDS)).to(memory_format=torch.channels_last)
    if start:
        network.load_state_dict(weights_in(start))
    peak_rate = LEARNING_RATE * (RESUMED_RATE_SHARE if start else 1)
    hidden = [*network.down.parameters(), *network.narrow.parameters(), *network.up.parameters()]
    momenta = {weights: torch.zeros_like(weights) for weights in hidden if weights.ndim == 4}
    rest = [weights for weights in network.parameters() if weights not in momenta]
    adamw = torch.optim.AdamW(rest, betas=(MOMENTUM, 0.99), weight_decay=0, fused=True)
    average = deepcopy(network).eval()
    averaged, latest = (
        [values for values in each.state_dict().values() if values.is_floating_point()]
        for each in (average, network)
    )
    pool = [new_example(rng) for _ in range(min(POOL_SIZE, max(steps, BATCH)))]
    for step in range(1, steps + 1):
        if step % STEPS_PER_SCENE == 0:
            pool[step // STEPS_PER_SCENE % len(pool)] = new_example(rng)
        crops = [pool[index].crop(rng) for index in rng.choice(len(pool), BATCH, replace=False)]
        relief, *targets = (torch.from_numpy(np.stack(each)) for each in zip(*crops, strict=True))
        loss = losses(network(relief.contiguous(memory_format=torch.channels_last)), *targets).sum()
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT_NORM, foreach=True)
        rate = peak_rate * min(step / WARM_UP_STEPS, 1, (1.01 - step / steps) / DECAY_SHARE)
        adamw.param_groups[0]["lr"] = rate
        adamw.step()
        for weights, momentum in momenta.items():
            muon_step(weights, momentum, rate)
        torch._foreach_lerp_(averaged, latest, 1 / min(max(step / 8, 1), AVERAGED_STEPS))
        yield average, loss.item()
