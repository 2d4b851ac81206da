import re
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from pipeline.detect.segmenter import KINDS
from pipeline.detect.segmenter.inputs import NETWORK_FILE
from pipeline.detect.segmenter.search import STRIDES


@pytest.mark.slow
def test_the_documented_command_writes_a_network_like_the_shipped_one(tmp_path):
    path = tmp_path / "segmenter.onnx"
    command = [sys.executable, "-m", "pipeline.detect.segmenter.training"]
    command += ["--steps", "6", "--output", path]
    fresh, resumed = (
        float(re.fullmatch(r"Step 6: loss (\S+)\n", subprocess.check_output(each, text=True))[1])
        for each in (command, [*command, "--start-from", NETWORK_FILE])
    )
    assert 0 < resumed < fresh < 10
    relief = np.zeros((1, 2, 96, 160), np.float32)
    outputs = onnxruntime.InferenceSession(path).run(None, {"relief": relief})
    assert [each.shape[1:] for each in outputs] == [
        (count, 96 // stride, 160 // stride)
        for count, stride in zip((1, len(KINDS), 1), STRIDES, strict=True)
    ]
