"""Tries a user's yaml or weights before any job is queued, and measures the network."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnxruntime
import torch

from pipeline.detect.types import TrainingError
from pipeline.detect.yolo.child.export import as_onnx
from pipeline.detect.yolo.child.network import (
    Network,
    build_network,
    name_of,
    strides_of,
    trainable_copy,
    weights_file,
)
from pipeline.detect.yolo.messages import InspectionJob
from pipeline.detect.yolo.networks import Architecture


def inspect(job: InspectionJob) -> Architecture:
    try:
        if job.weights:
            network = trainable_copy(job.weights)
        else:
            network = build_network(job.name, ["defect"], job.yaml)
        network = network.cpu().eval()
        side_px = 2 * max(strides_of(network))
        operations = _operations(network, side_px)
        _try_export(network, side_px)
    except TrainingError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:300]
        raise TrainingError(f"Ultralytics says: {type(error).__name__}: {reason}") from error
    return Architecture(
        name_of(network) if job.weights else job.name,
        strides_of(network),
        round(operations * (640 / side_px) ** 2 / 1e9, 2),
        round(sum(weights.numel() for weights in network.parameters()) / 1e6, 2),
    )


def _operations(network: Network, side_px: int) -> int:
    counts: list[int] = []
    hooks = [
        layer.register_forward_hook(
            lambda conv, _, output: counts.append(2 * conv.weight.numel() * output[0, 0].numel())
        )
        for layer in network.modules()
        if isinstance(layer, torch.nn.Conv2d)
    ]
    with torch.no_grad():
        network(torch.zeros(1, 3, side_px, side_px))
    for hook in hooks:
        hook.remove()
    return sum(counts)


def _try_export(network: Network, side_px: int) -> None:
    """Or a network that can't be saved or searched with would fail only after all its training."""
    with TemporaryDirectory() as folder:
        weights = Path(folder, "weights.pt")
        weights.write_bytes(weights_file(network, side_px))
        session = onnxruntime.InferenceSession(as_onnx(weights), None, ["CPUExecutionProvider"])
    session.run(None, {"pictures": torch.zeros(1, side_px, side_px, 3, dtype=torch.uint8).numpy()})
