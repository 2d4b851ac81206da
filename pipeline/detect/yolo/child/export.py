"""Writes a network as ONNX, which searches films faster than torch and starts at once."""

import io
import warnings
from pathlib import Path

import torch

from pipeline.detect.yolo.child.network import Network, load_network, strides_of

OPSET = 18


class _FromBytes(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = self.network(pictures.permute(0, 3, 1, 2).float() / 255)[0]
        return outputs


def as_onnx(weights: Path) -> bytes:
    """It takes 8-bit pictures × height × width × 3, with sides that the coarsest grid divides."""
    network = load_network(weights).to("cpu", memory_format=torch.contiguous_format)
    network.model[-1].dynamic = True
    stride = max(strides_of(network))
    contents = io.BytesIO()
    # The newer exporter takes ten times as long, and this one warns that it is the older.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _FromBytes(network).eval(),
            (torch.zeros(2, 4 * stride, 6 * stride, 3, dtype=torch.uint8),),
            contents,  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=["cells"],
            dynamic_axes={
                "pictures": {0: "count", 1: "height", 2: "width"},
                "cells": {0: "count", 2: "cell"},
            },
            opset_version=OPSET,
            dynamo=False,
        )
    return contents.getvalue()
