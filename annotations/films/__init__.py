"""Finding and changing films, and showing their pictures."""
