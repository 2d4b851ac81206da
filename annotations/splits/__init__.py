"""Which films show one weld, which split each weld is in, and snapshots of that."""
