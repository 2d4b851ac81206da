"""The one scorer: matching detections to labels, and average precision."""

from pipeline.metrics.scoring import ClassScores, Scores, score

__all__ = ["ClassScores", "Scores", "score"]
