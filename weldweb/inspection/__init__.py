"""Inspecting new welds with the promoted model, and the verdicts that people sign."""
