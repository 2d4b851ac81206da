"""The part of a film that holds the weld."""

from dataclasses import dataclass

from pipeline.boxes import Box

Point = tuple[float, float]


@dataclass(frozen=True)
class Region:
    """A polygon in film pixels, since beads may be slanted or curved."""

    points: tuple[Point, ...]

    @property
    def bounds(self) -> Box:
        return Box.around(self.points)
