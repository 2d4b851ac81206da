"""Seeded, simulated weld radiographs whose flaws are known exactly."""

from pipeline.simulate.film import SimulatedFilm, simulate_film
from pipeline.simulate.flaws import FLAW_KINDS, Flaw, FlawKind

__all__ = ["FLAW_KINDS", "Flaw", "FlawKind", "SimulatedFilm", "simulate_film"]
