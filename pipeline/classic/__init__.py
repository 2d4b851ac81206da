"""The segment-and-classify method of Zapata, Ruiz and Vilar (2008)."""

from pipeline.classic.proposing import Candidate, propose

__all__ = ["Candidate", "propose"]
