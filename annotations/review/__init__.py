"""Checking labels: approval, and blind second readings."""
