"""The endpoints for inspected welds and their verdicts."""
