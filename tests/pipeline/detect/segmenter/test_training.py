import re
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from pipeline.detect.segmenter import KINDS
from pipeline.detect.segmenter.search import STRIDES


@pytest.mark.slow
def test_the_documented_command_writes_a_network_like_the_shipped_one(tmp_path):
    path = tmp_path / "segmenter.onnx"
    command = [sys.executable, "-m", "pipeline.detect.segmenter.training"]
    printed = subprocess.check_output([*command, "--steps", "6", "--output", path], text=True)
    assert 0 < float(re.fullmatch(r"Step 6: loss (\S+)\n", printed)[1]) < 10
    relief = np.zeros((1, 2, 96, 160), np.float32)
    outputs = onnxruntime.InferenceSession(path).run(None, {"relief": relief})
    assert [each.shape[1:] for each in outputs] == [
        (count, 96 // stride, 160 // stride)
        for count, stride in zip((1, len(KINDS), 1), STRIDES, strict=True)
    ]
