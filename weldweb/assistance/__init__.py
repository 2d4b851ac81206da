"""Promoted models, and their proposals to people who label."""
