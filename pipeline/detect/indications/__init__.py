"""What a reader is shown: a model's detections and the segmenter's outlines, as one short list."""

from pipeline.detect.indications.classes import indication_classes
from pipeline.detect.indications.indication import (
    MOST_SPECK_MM,
    SPECK_MM,
    USUAL_THRESHOLD,
    Indication,
)
from pipeline.detect.indications.searcher import ScaledFinder, Searcher

VERSION = 1
"""Raise it when a release changes the segmenter, the starter or the rules that score indications.

The starter's proposals are then made again, and thresholds that were frozen earlier say so.
"""
OUTDATED = (
    "Its threshold was set with a release of weldweb that scored indications differently, so its "
    "figures don't hold for films that this release searches. Promote the model again."
)


def is_outdated(version: int | None) -> bool:
    """Of a frozen threshold. One for a model's own detections has no version."""
    return version not in (None, VERSION)


__all__ = [
    "MOST_SPECK_MM",
    "OUTDATED",
    "SPECK_MM",
    "USUAL_THRESHOLD",
    "VERSION",
    "Indication",
    "ScaledFinder",
    "Searcher",
    "indication_classes",
    "is_outdated",
]
