"""Opens weldweb's own networks. Other people's go through `onnx.session`, which sets limits."""

from pathlib import Path

import onnxruntime


def open_session(network: bytes | Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Each of our threads has windows of its own, so none waits for a core that is busy.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
