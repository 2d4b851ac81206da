"""The segment-and-classify method of Zapata, Ruiz and Vilar (2008)."""

from pipeline.detect.classic.examples import Coverage, LabelledFilm
from pipeline.detect.classic.features import FEATURES, Candidates
from pipeline.detect.classic.model import METHOD_VERSION, Classifier
from pipeline.detect.classic.presets import PRESETS
from pipeline.detect.classic.proposing import Candidate, propose
from pipeline.detect.classic.regularisers import REGULARISERS
from pipeline.detect.classic.segmenting import Segmentation, SegmentedFilm
from pipeline.detect.classic.settings import ClassicSettings
from pipeline.detect.classic.stages import STAGES
from pipeline.detect.classic.training import train

__all__ = [
    "FEATURES",
    "METHOD_VERSION",
    "PRESETS",
    "REGULARISERS",
    "STAGES",
    "Candidate",
    "Candidates",
    "ClassicSettings",
    "Classifier",
    "Coverage",
    "LabelledFilm",
    "Segmentation",
    "SegmentedFilm",
    "propose",
    "train",
]
