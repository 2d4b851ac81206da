from typing import NamedTuple

from pipeline.boxes import Box, Detection

SPECK_MM, MOST_SPECK_MM = 0.5, 5
USUAL_THRESHOLD = 0.3
"""For a model whose threshold nobody has chosen."""


class Indication(NamedTuple):
    box: Box
    class_index: int
    """In `indication_classes` of the model's classes."""
    score: float
    """From 0 to 1: how sure it is, and how much it would matter."""
    is_round: bool
    kind: str | None = None
    """What the segmenter takes it for. None if only the model has found it."""

    @property
    def detection(self) -> Detection:
        return Detection(self.box, self.class_index, self.score)

    def is_speck(self, mm_per_px: float | None, speck_mm: float = SPECK_MM) -> bool:
        """On a film with no scale, nothing is known to be that small."""
        longer_px = max(self.box.width, self.box.height)
        return self.is_round and mm_per_px is not None and longer_px * mm_per_px < speck_mm
