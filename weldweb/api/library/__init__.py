"""The library of models, and its use in projects."""
