"""The endpoints for imports and exports."""
