"""Where a library model's files are stored. Backups read this before Django has started."""

HASH_FIELDS = {".onnx": "sha256", ".pt": "weights_sha256", ".json": "memory_sha256"}
"""By each file's suffix. The last is a copy of the training pictures that the first remembers."""


def stored_name(model_sha256: str, sha256: str, suffix: str) -> str:
    """Under its own hash, in a folder for each model, since two may have the same weights."""
    return f"models/{model_sha256[:16]}/{sha256}{suffix}"
