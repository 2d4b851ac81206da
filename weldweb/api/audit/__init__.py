"""The endpoints for the audit log."""
