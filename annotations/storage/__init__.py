"""Stored files, caches, locks, and queries over many rows."""
