"""The audit log: who did what, when, from where, and to which thing."""
