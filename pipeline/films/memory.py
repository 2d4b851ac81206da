"""What a model remembers of its training pictures: enough to know them again, but not to see them.

It holds each picture's hash and landmarks, and no name, label or pixel.
"""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.films.copies import LandmarkIndex, Overlap, Reduced, is_copy
from pipeline.films.film import Pixels
from pipeline.films.landmarks import LANDMARK, Landmarks

FORMAT = 1
MOST_BYTES = 21_000_000
"""As text, that still fits in a model's file."""

_RECORD = np.dtype([("sha256", "V32"), ("stamp", "V32"), ("trained_on", "?"), ("count", "<u2")])
_MOST_COMPARED = 4
_TELLING_EVIDENCE = 7


class Remembered(NamedTuple):
    sha256: str
    """Of its pixels."""
    stamp: str
    """Likewise of the picture that it was exported from, or else its own."""
    trained_on: bool
    """If not, a checkpoint or a threshold was chosen on it."""
    landmarks: Landmarks


def thinned(landmarks: Landmarks, picture_count: int) -> Landmarks:
    """One picture's share of them. Among thousands it keeps only some, and crops may be missed."""
    most = max((MOST_BYTES // picture_count - _RECORD.itemsize) // LANDMARK.itemsize, 0)
    kept = np.linspace(0, len(landmarks) - 1, min(most, len(landmarks)), dtype=np.intp)
    return landmarks[kept]


@dataclass(frozen=True)
class Memory:
    pictures: Sequence[Remembered] = ()
    is_complete: bool = False
    """Whether the model has seen no other picture that a project could hold."""

    def __or__(self, other: "Memory") -> "Memory":
        both = sorted([*self.pictures, *other.pictures], key=lambda each: each.trained_on)
        merged = {each.sha256: each for each in both}
        return Memory(list(merged.values()), self.is_complete and other.is_complete)

    def as_json(self) -> dict[str, Any]:
        kept = [thinned(each.landmarks, len(self.pictures)) for each in self.pictures]
        records = [
            (bytes.fromhex(each.sha256), bytes.fromhex(each.stamp), each.trained_on, len(marks))
            for each, marks in zip(self.pictures, kept, strict=True)
        ]
        arrays = {
            "pictures": np.array(records, _RECORD),
            "landmarks": np.concatenate([np.empty(0, LANDMARK), *kept]),
        }
        encoded = {name: base64.b64encode(own.tobytes()).decode() for name, own in arrays.items()}
        return {"format": FORMAT, "is_complete": self.is_complete, **encoded}

    @classmethod
    def from_json(cls, fields: Any) -> "Memory":
        """None stands for a model of whose pictures nothing is known."""
        if fields is None:
            return cls()
        damaged = InputError("Its record of training pictures is damaged, or from a newer weldweb.")
        try:
            records = np.frombuffer(base64.b64decode(fields["pictures"]), _RECORD)
            marks = np.frombuffer(base64.b64decode(fields["landmarks"]), LANDMARK)
            is_known_format, is_complete = fields["format"] == FORMAT, fields["is_complete"] is True
        except (KeyError, TypeError, ValueError) as error:
            raise damaged from error
        ends = np.cumsum([0, *records["count"].tolist()])
        if not is_known_format or ends[-1] != len(marks):
            raise damaged
        pictures = [
            Remembered(sha256.hex(), stamp.hex(), trained_on, marks[start : start + count])
            for (sha256, stamp, trained_on, count), start in zip(
                records.tolist(), ends[:-1], strict=True
            )
        ]
        return cls(pictures, is_complete)


class Recogniser:
    """Tells re-saved, resized and cropped copies of remembered pictures.

    `read` gives a picture's pixels by their hash, or None if they aren't at hand.
    """

    def __init__(
        self, pictures: Sequence[Remembered], read: Callable[[str], Pixels | None]
    ) -> None:
        self._pictures, self._read = pictures, read
        self._index = LandmarkIndex([each.landmarks for each in pictures])

    def sources_of(self, sha256: str, landmarks: Landmarks) -> Iterator[Remembered]:
        """Pixels decide where both pictures are at hand, and otherwise the landmarks alone."""
        overlaps = self._index.overlaps_of(landmarks, before=len(self._pictures))
        for overlap in islice(overlaps, _MOST_COMPARED):
            other = self._pictures[overlap.other]
            theirs = self._read(other.sha256)
            if theirs is not None and (own := self._read(sha256)) is not None:
                is_source = is_copy(Reduced.of(own), Reduced.of(theirs), overlap.to_other)
            else:
                is_source = _evidence(overlap, landmarks, other.landmarks) >= _TELLING_EVIDENCE
            if is_source:
                yield other


def _evidence(overlap: Overlap, own: Landmarks, theirs: Landmarks) -> float:
    """How many landmarks two pictures share, times the share of the smaller one that those span.

    Films of different welds share a dozen or so in their lead letters, which span little.
    """
    own_area, their_area = (_area(np.column_stack([m["x"], m["y"]])) for m in (own, theirs))
    smaller = min(own_area, their_area / abs(float(np.linalg.det(overlap.to_other[:, :2]))))
    return len(overlap.shared) * _area(overlap.shared) / max(smaller, 1)


def _area(points: NDArray[Any]) -> float:
    return cv2.contourArea(cv2.convexHull(points.astype(np.float32)))
