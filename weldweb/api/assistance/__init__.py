"""The endpoints for promoted runs and their proposals."""
