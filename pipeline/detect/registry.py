"""Finds the detectors. Each is the `DETECTOR` in a folder's `detector.py`, beside this file."""

from functools import cache
from importlib import import_module
from pathlib import Path

from pipeline.detect.interface import Detector
from pipeline.errors import InputError

DEFAULT_DETECTOR = "yolo"


@cache
def detectors() -> dict[str, Detector]:
    """By name, with the default first."""
    modules = [
        f"{__package__}.{path.parent.name}.detector"
        for folder in import_module(__package__).__path__
        for path in Path(folder).glob("*/detector.py")
    ]
    found: list[Detector] = [import_module(name).DETECTOR for name in modules]
    found.sort(key=lambda each: (each.name != DEFAULT_DETECTOR, each.name))
    return {each.name: each for each in found}


def detector_named(name: str) -> Detector:
    if name not in detectors():
        raise InputError(f"There is no detector {name!r}. Choose from {', '.join(detectors())}.")
    return detectors()[name]
