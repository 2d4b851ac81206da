"""A report as a PDF. It says only what its record does, and reads nothing else but pixels."""
