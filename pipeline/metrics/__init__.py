"""The one scorer, and the contrast of defects."""

from pipeline.metrics.contrast import Contrast, measure_contrast, profile_across
from pipeline.metrics.darkness import looks_dark
from pipeline.metrics.pointing import propose_box
from pipeline.metrics.scoring import ClassScores, ScoredFilm, Scores, score

__all__ = [
    "ClassScores",
    "Contrast",
    "ScoredFilm",
    "Scores",
    "looks_dark",
    "measure_contrast",
    "profile_across",
    "propose_box",
    "score",
]
