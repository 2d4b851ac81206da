"""Trains the segmenter on simulated films. Nothing else in its folder needs torch."""
