"""The endpoints for projects, films, labels, review and snapshots."""
