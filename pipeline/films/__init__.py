"""From a file's bytes to a film: decoding, polarity, windowing, pyramids and the weld region."""
