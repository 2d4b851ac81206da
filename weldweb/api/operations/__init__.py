"""The endpoints for the installation's health."""
