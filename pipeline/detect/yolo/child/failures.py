"""Says why the detector failed, in a user's terms."""

import errno

from pipeline.detect.types import TrainingError

# Torch reports these as plain RuntimeErrors, and OpenCV as its own.
OUT_OF_MEMORY_PHRASES = ("out of memory", "allocate memory", "bad_alloc", "insufficient memory")


def explain(error: Exception) -> str:
    if isinstance(error, TrainingError):
        return str(error)
    text = str(error).lower()
    if isinstance(error, MemoryError) or any(phrase in text for phrase in OUT_OF_MEMORY_PHRASES):
        place = "graphics card" if "cuda" in text else "machine"
        return (
            f"The {place} ran out of memory. Close other programs, or use a smaller batch or tile."
        )
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space and try again."
    if isinstance(error, OSError) and error.strerror:
        return f"The detector could not read or write one of its files: {error.strerror}."
    return f"The detector met an unexpected {type(error).__name__}. The log has details."
