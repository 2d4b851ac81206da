"""Simulated stretches of film for training, in which every pixel's meaning is known.

They are less faithful to the physics than `simulate_film`, and far more varied: a network that has
seen every extreme takes a real film for one more of them.
"""

from pipeline.simulate.scenes.defects import DEFECT_KINDS, DefectKind
from pipeline.simulate.scenes.scene import Scene, simulate_scene

__all__ = ["DEFECT_KINDS", "DefectKind", "Scene", "simulate_scene"]
