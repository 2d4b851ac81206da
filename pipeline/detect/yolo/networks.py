"""The networks that can be trained, as far as can be known without loading torch."""

import difflib
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.errors import InputError

OWN_STRIDES = (4, 8, 16)
COARSE_SUFFIX = " (coarse)"
"""Ends the name of a class's second output, which is for the coarse scale."""


class Architecture(NamedTuple):
    name: str
    strides: Sequence[int]
    """Of its heads, in their order."""
    gflops: float
    """For a picture of 640 × 640 px."""
    million_weights: float


def _sizes(
    pattern: str, strides: Sequence[int], letters: str, *figures: tuple[float, float]
) -> list[Architecture]:
    names = [f"{pattern.format(letter)}.yaml" for letter in letters]
    return [Architecture(name, strides, *own) for name, own in zip(names, figures, strict=True)]


OWN_NETWORKS = {
    "weld-small": Architecture("weld-small", OWN_STRIDES, 3, 0.3),
    "weld-medium": Architecture("weld-medium", OWN_STRIDES, 13, 1.3),
}

_P3, _P2, _P6 = (8, 16, 32), (4, 8, 16, 32), (8, 16, 32, 64)
# The detection yamls of the Ultralytics release that pyproject.toml pins.
_SHIPPED = [
    Architecture("yolov3.yaml", _P3, 282, 104),
    Architecture("yolov3-spp.yaml", _P3, 283, 105),
    Architecture("yolov3-tiny.yaml", (16, 32), 19, 12),
    *_sizes("yolov5{}", _P3, "nsmlx", (7.1, 2.5), (24, 9.1), (64, 25), (135, 53), (246, 97)),
    *_sizes("yolov5{}-p6", _P6, "nsmlx", (7.2, 4.1), (24, 15), (65, 41), (137, 86), (250, 155)),
    *_sizes("yolov6{}", _P3, "nsmlx", (12, 4.2), (44, 16), (160, 52), (390, 111), (608, 173)),
    *_sizes("yolov8{}", _P3, "nsmlx", (8.1, 3), (28, 11), (79, 26), (165, 44), (257, 68)),
    *_sizes("yolov8{}-p2", _P2, "nsmlx", (12, 2.9), (37, 11), (98, 25), (205, 43), (316, 67)),
    *_sizes("yolov8{}-p6", _P6, "nsmlx", (8.1, 4.8), (28, 18), (83, 45), (167, 62), (261, 97)),
    *_sizes("yolov8{}-ghost", _P3, "nsmlx", (5, 1.7), (16, 5.9), (32, 10), (53, 14), (82, 22)),
    *_sizes("yolov8{}-ghost-p2", _P2, "nsmlx", (8.6, 1.6), (22, 5.3), (42, 9), (68, 12), (102, 19)),
    *_sizes("yolov8{}-ghost-p6", _P6, "nsmlx", (5, 2.7), (16, 9.5), (34, 18), (54, 21), (85, 33)),
    *_sizes("yolov9{}", _P3, "tsmce", (7.7, 2), (27, 7.3), (77, 20), (103, 26), (191, 58)),
    *_sizes("yolov10{}", _P3, "nsm", (6.5, 2.3), (21, 7.2), (59, 15)),
    *_sizes("yolov10{}", _P3, "blx", (92, 19), (120, 24), (160, 30)),
    *_sizes("yolo11{}", _P3, "nsmlx", (6.3, 2.6), (21, 9.4), (68, 20), (87, 25), (194, 57)),
    *_sizes("yolo12{}", _P3, "nsmlx", (6.3, 2.6), (21, 9.3), (67, 20), (89, 26), (199, 59)),
    *_sizes("yolo26{}", _P3, "nsmlx", (5.2, 2.4), (21, 9.5), (68, 20), (86, 25), (193, 56)),
    *_sizes("yolo26{}-p2", _P2, "nsmlx", (6.4, 2.4), (24, 9.4), (82, 20), (106, 25), (238, 56)),
    *_sizes("yolo26{}-p6", _P6, "nsmlx", (5.1, 3.8), (20, 15), (70, 30), (89, 37), (200, 84)),
]
NETWORKS = OWN_NETWORKS | {each.name: each for each in _SHIPPED}

OTHER_KINDS = {
    "-seg": "is for segmentation",
    "-sem": "is for segmentation",
    "-pose": "is for poses",
    "-cls": "is for classification",
    "-obb": "is for oriented boxes",
    "-depth": "is for depth",
    "rtdetr": "is an RT-DETR, which needs another loss",
    "-world": "needs text prompts",
    "yoloe": "needs text prompts",
}


def network_named(name: str) -> Architecture:
    """One of ours, or one that Ultralytics ships, with or without `.yaml`."""
    if found := NETWORKS.get(name) or NETWORKS.get(f"{name}.yaml"):
        return found
    if name.endswith((".pt", ".onnx")):
        raise InputError(
            f"{name} is a trained model, not a network. Add it with `weldweb model add`, "
            "and start from it."
        )
    for mark, reason in OTHER_KINDS.items():
        if mark in name:
            raise InputError(
                f"{name} {reason}. Choose a YOLO detection network, like yolo11n.yaml."
            )
    if "/" in name or "\\" in name:
        raise InputError("A yaml file of your own can be given only to `weldweb compare`.")
    near = difflib.get_close_matches(name, NETWORKS) or [*OWN_NETWORKS, "yolo11n.yaml"]
    raise InputError(f"There is no network {name!r}. Try {' or '.join(near)}.")
