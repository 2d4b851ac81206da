"""Gives a run its first weights."""

from collections.abc import Sequence
from pathlib import Path

import torch

from pipeline.detect.yolo.child.network import Network, load_network, trainable_copy
from pipeline.detect.yolo.networks import COARSE_SUFFIX
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.text import fold


def load_starter(network: Network, class_count: int) -> None:
    """Takes all the starter's weights. Every class begins as its mean class, at each scale."""
    learnt = load_network(STARTER_WEIGHTS).state_dict()
    own = network.state_dict()
    for name in own:
        if ".cv3." in name:
            by_scale = learnt[name].unflatten(0, (2, -1)).mean(dim=1)
            learnt[name] = by_scale.repeat_interleave(class_count, dim=0)[: len(own[name])]
    network.load_state_dict(learnt)


def with_new_classes(weights: Path, output_names: Sequence[str]) -> tuple[Network, list[str]]:
    """The model's network with these outputs, and those of them that it had learnt by name."""
    network = trainable_copy(weights)
    head = network.model[-1]
    learnt = [network.names[index] for index in range(head.nc)]
    sources = [_sources(name, learnt) for name in output_names]
    for branch in head.cv3:
        last = branch[-1]
        last.out_channels = len(output_names)
        for part in "weight", "bias":
            values = getattr(last, part).detach()
            rows = torch.stack([values[own].mean(dim=0) for own in sources])
            setattr(last, part, torch.nn.Parameter(rows))
    network.nc = network.yaml["nc"] = head.nc = len(output_names)
    head.no = head.nc + 4 * head.reg_max
    network.names = dict(enumerate(output_names))
    known = set(map(fold, learnt))
    kept = [n for n in output_names if fold(n) in known and not n.endswith(COARSE_SUFFIX)]
    return network, kept


def _sources(name: str, learnt: Sequence[str]) -> list[int]:
    """The outputs whose mean it begins as: its namesake, or else all those of its scale."""
    for wanted in name, name.removesuffix(COARSE_SUFFIX):
        if same := [i for i, each in enumerate(learnt) if fold(each) == fold(wanted)]:
            return same
    is_coarse = name.endswith(COARSE_SUFFIX)
    of_scale = [i for i, each in enumerate(learnt) if each.endswith(COARSE_SUFFIX) == is_coarse]
    return of_scale or list(range(len(learnt)))
