"""A film's labels, and their revisions."""
