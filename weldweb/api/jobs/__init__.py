"""The endpoints for background jobs."""
