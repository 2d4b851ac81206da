"""The one scorer, and the contrast of defects."""

from pipeline.metrics.contrast import Contrast, measure_contrast
from pipeline.metrics.scoring import ClassScores, ScoredFilm, Scores, score

__all__ = ["ClassScores", "Contrast", "ScoredFilm", "Scores", "measure_contrast", "score"]
