"""Imports, exports and the demo project, as jobs."""
