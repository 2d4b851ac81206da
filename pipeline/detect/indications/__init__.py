"""What a reader is shown: a model's detections and the segmenter's outlines, as one short list."""

from pipeline.detect.indications.classes import indication_classes
from pipeline.detect.indications.indication import (
    MOST_SPECK_MM,
    SPECK_MM,
    USUAL_THRESHOLD,
    Indication,
)
from pipeline.detect.indications.searcher import ScaledFinder, Searcher

__all__ = [
    "MOST_SPECK_MM",
    "SPECK_MM",
    "USUAL_THRESHOLD",
    "Indication",
    "ScaledFinder",
    "Searcher",
    "indication_classes",
]
