"""The endpoints for signing in, accounts and tokens."""
