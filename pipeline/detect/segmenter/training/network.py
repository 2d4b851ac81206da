"""A small U-Net, which works at half the size of its input or less."""

import io
import warnings
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

WIDTHS = (16, 32, 48, 64, 80)
"""Channels at strides 2, 4, 8, 16 and 32."""
DEPTHS = (1, 2, 2, 2)
OPSET = 18


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = _layer(width, width)

    def forward(self, features: Tensor) -> Tensor:
        added: Tensor = features + self.layer(features)
        return added


class UNet(nn.Module):
    def __init__(self, kind_count: int) -> None:
        super().__init__()
        self.down = nn.ModuleList([nn.Sequential(_layer(2, WIDTHS[0], 6, 2), _Residual(WIDTHS[0]))])
        for (fine, coarse), depth in zip(pairwise(WIDTHS), DEPTHS, strict=True):
            blocks = (_Residual(coarse) for _ in range(depth))
            self.down.append(nn.Sequential(_layer(fine, coarse, 4, 2), *blocks))
        self.narrow = nn.ModuleList(
            nn.Conv2d(coarse, fine, 1, bias=False) for fine, coarse in pairwise(WIDTHS)
        )
        self.up = nn.ModuleList(_layer(width, width) for width in WIDTHS[:-1])
        self.defect = nn.Conv2d(WIDTHS[0], 1, 1)
        self.kind = nn.Conv2d(WIDTHS[1], kind_count, 1)
        self.marker = nn.Conv2d(WIDTHS[2], 1, 1)
        for rare in self.defect, self.marker:
            assert rare.bias is not None
            nn.init.constant_(rare.bias, -4)

    def forward(self, relief: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of a defect at stride 2, of each kind at 4, and of a marker at 8."""
        levels = [relief]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        del levels[0]
        for index in reversed(range(len(self.up))):
            coarser = interpolate(self.narrow[index](levels[index + 1]), scale_factor=2.0)
            levels[index] = self.up[index](levels[index] + coarser)
        return self.defect(levels[0]), self.kind(levels[1]), self.marker(levels[2])


def as_onnx(network: UNet) -> bytes:
    """It takes pictures × 2 × height × width, with sides that 32 divides."""
    names, contents = ["relief", "defect", "kind", "marker"], io.BytesIO()
    # The newer exporter takes ten times as long, and this one warns that it is the older.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, 2, 64, 96),),
            contents,  # type: ignore[arg-type]
            input_names=names[:1],
            output_names=names[1:],
            dynamic_axes={
                name: {0: "count", 2: f"{name} rows", 3: f"{name} columns"} for name in names
            },
            opset_version=OPSET,
            dynamo=False,
            do_constant_folding=False,  # So that `weights_in` can read it again.
        )
    return contents.getvalue()


def weights_in(path: Path) -> dict[str, Tensor]:
    """Those of the network that `as_onnx` wrote there."""
    stored = onnx.load(path).graph.initializer
    return {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in stored}
