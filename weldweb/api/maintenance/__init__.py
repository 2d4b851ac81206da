"""The endpoints for deleting for good."""
