"""A network that outlines defects and markers on any film, having seen only simulated ones."""

from pipeline.detect.segmenter.outlines import KINDS, Outline, outlines_in
from pipeline.detect.segmenter.search import Maps, maps_of, sight_of

__all__ = ["KINDS", "Maps", "Outline", "maps_of", "outlines_in", "sight_of"]
