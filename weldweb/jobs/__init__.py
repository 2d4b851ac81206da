"""Background jobs. The row is the truth; features register their work in `kinds`."""
