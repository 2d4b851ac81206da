"""Builds, feeds, saves and loads the YOLO network."""

import io
from collections.abc import Sequence
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel, load_checkpoint

from pipeline.detect.types import TrainingError
from pipeline.detect.views import Pixels
from pipeline.detect.yolo.child.devices import best_device

Network = Any
"""An Ultralytics DetectionModel, which has no type annotations that we can use."""

# Channels at strides 2, 4, 8 and 16, and residual blocks per stage.
OWN_NETWORKS = {
    "weld-small": ((16, 32, 48, 96), 1),
    "weld-medium": ((24, 48, 96, 160), 2),
}
GREY_LEVEL_FILTERS = 2


def build_network(model: str, output_names: Sequence[str]) -> Network:
    layout: str | dict[str, Any] = model
    if model in OWN_NETWORKS:
        layout = {"nc": len(output_names), **_own_layout(*OWN_NETWORKS[model])}
    network = DetectionModel(layout, ch=3, nc=len(output_names), verbose=False)
    network.names = dict(enumerate(output_names))
    if model in OWN_NETWORKS:
        _lighten_head(network.model[-1])
        for layer in network.modules():
            if isinstance(layer, Conv):
                layer.act = torch.nn.ReLU(inplace=True)  # SiLU takes a tenth of a step.
    stem = network.model[0]
    # Zero padding would draw an edge round each tile, far stronger than any defect.
    stem.conv.padding_mode = "replicate"
    # The stock value is larger than the variance of a few grey levels, and would mute them.
    stem.bn.eps = 1e-7
    centre_first_filters(network)
    return _placed(network)


def start_from(network: Network, starter: Path, class_count: int) -> None:
    """Takes all the starter's weights. Every class begins as its mean class, at each scale."""
    learnt = load_network(starter).state_dict()
    own = network.state_dict()
    for name in own:
        if ".cv3." in name:
            by_scale = learnt[name].unflatten(0, (2, -1)).mean(dim=1)
            learnt[name] = by_scale.repeat_interleave(class_count, dim=0)[: len(own[name])]
    network.load_state_dict(learnt)


def centre_first_filters(network: Network) -> None:
    """Makes most first-layer filters sum to zero, so that they answer to local contrast.

    A defect is a few grey levels on a bead that spans a hundred. Left free, the filters spend
    a short run learning to ignore the bead. A few stay free, for the grey level itself.
    """
    with torch.no_grad():
        filters = network.model[0].conv.weight[GREY_LEVEL_FILTERS:]
        filters -= filters.mean(dim=(2, 3), keepdim=True)


def as_input(pictures: Pixels, network: Network) -> torch.Tensor:
    """Channel 1 comes first. The scaling to 0..1 is the same for every recipe."""
    device = next(network.parameters()).device
    return torch.from_numpy(pictures).to(device).permute(0, 3, 1, 2).float().div_(255)


def weights_file(network: Network, tile_px: int) -> bytes:
    """An ordinary Ultralytics checkpoint, with no class of ours in it."""
    model = deepcopy(network).to("cpu", memory_format=torch.contiguous_format)
    contents = io.BytesIO()
    torch.save({"model": model, "train_args": {"task": "detect", "imgsz": tile_px}}, contents)
    return contents.getvalue()


def load_network(path: Path) -> Network:
    contents = path.read_bytes()
    # Under a plain name: Ultralytics drops apostrophes from a path, then looks for it on GitHub.
    with TemporaryDirectory() as folder, chdir(folder):
        Path("weights.pt").write_bytes(contents)
        try:
            network, _ = load_checkpoint("weights.pt", fuse=False)
        except Exception as error:
            reason = "This run's weights file is damaged, or is not a detector."
            raise TrainingError(reason) from error
    return _placed(network)


def _placed(network: Network) -> Network:
    return network.to(best_device(), memory_format=torch.channels_last)


def _lighten_head(head: Any) -> None:
    """The stock head has four 3×3 layers on each grid, which cost as much as all the rest."""
    for branches in head.cv2, head.cv3:
        for index, branch in enumerate(branches):
            width = next(branch.parameters()).shape[1]
            branches[index] = torch.nn.Sequential(
                torch.nn.Conv2d(width, branch[-1].out_channels, 1)
            )
    head.bias_init()


def _own_layout(widths: Sequence[int], depth: int) -> dict[str, Any]:
    """A shallow YOLO with heads at strides 4, 8 and 16: pores are lost in the stock 8, 16, 32."""
    stem, fine, middle, coarse = widths
    return {
        # Sides are regressed directly: a distribution over them costs a fifth more, for little.
        "reg_max": 1,
        "backbone": [
            [-1, 1, "Conv", [stem, 5, 2]],
            [-1, 1, "Conv", [fine, 3, 2]],
            [-1, depth, "Bottleneck", [fine]],
            [-1, 1, "Conv", [middle, 3, 2]],
            [-1, depth, "Bottleneck", [middle]],
            [-1, 1, "Conv", [coarse, 3, 2]],
            [-1, depth + 1, "Bottleneck", [coarse]],
        ],
        "head": [
            [-1, 1, "Conv", [fine, 1, 1]],
            [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
            [[-1, 4], 1, "Concat", [1]],
            [-1, 1, "Conv", [middle, 1, 1]],
            [-1, depth, "Bottleneck", [middle]],
            [-1, 1, "Conv", [stem, 1, 1]],
            [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
            [[-1, 2], 1, "Concat", [1]],
            [-1, 1, "Conv", [fine, 1, 1]],
            [-1, depth, "Bottleneck", [fine]],
            [[16, 11, 6], 1, "Detect", ["nc"]],
        ],
    }
