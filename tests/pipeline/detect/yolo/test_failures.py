import errno

import pytest

from pipeline.detect.yolo.child.failures import explain


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError(), "The machine ran out of memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "The machine ran out of"),
        (RuntimeError("CUDA out of memory. Tried to allocate"), "The graphics card ran out of"),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (OSError(errno.EACCES, "Permission denied", "/secret"), "files: Permission denied."),
        (KeyError("x"), "unexpected KeyError"),
    ],
)
def test_failures_are_explained(error, words):
    assert words in explain(error)
