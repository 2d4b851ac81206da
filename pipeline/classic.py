"""Candidates for defects on a film, found with no training."""

from pipeline.detect.classic import Candidate, propose

__all__ = ["Candidate", "propose"]
