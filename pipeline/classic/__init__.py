"""The segment-and-classify method of Zapata, Ruiz and Vilar (2008)."""

from pipeline.classic.examples import Coverage, LabelledFilm
from pipeline.classic.features import FEATURES, Candidates
from pipeline.classic.model import METHOD_VERSION, Model
from pipeline.classic.presets import PRESETS, Preset
from pipeline.classic.proposing import Candidate, propose
from pipeline.classic.regularisers import REGULARISERS
from pipeline.classic.segmenting import Segmentation, SegmentedFilm
from pipeline.classic.stages import STAGES
from pipeline.classic.training import train

__all__ = [
    "FEATURES",
    "METHOD_VERSION",
    "PRESETS",
    "REGULARISERS",
    "STAGES",
    "Candidate",
    "Candidates",
    "Coverage",
    "LabelledFilm",
    "Model",
    "Preset",
    "Segmentation",
    "SegmentedFilm",
    "propose",
    "train",
]
