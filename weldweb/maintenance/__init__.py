"""Backups, upgrades, checks for damage, and deleting for good."""
