"""Turns weights that a user brings into ONNX. Loading them is restricted to known classes."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from ultralytics.engine.exporter import Exporter
from ultralytics.nn.tasks import load_checkpoint

from pipeline.detect.types import TrainingError
from pipeline.detect.yolo.child.export import as_onnx
from pipeline.detect.yolo.messages import Conversion


def convert(weights: Path) -> Conversion:
    contents = weights.read_bytes()
    # Under a plain name: Ultralytics drops apostrophes from a path, then looks for it on GitHub.
    with TemporaryDirectory() as folder, chdir(folder):
        Path("weights.pt").write_bytes(contents)
        try:
            network, checkpoint = load_checkpoint("weights.pt")
        except Exception as error:
            raise TrainingError(
                "It is damaged, is not an Ultralytics checkpoint, or holds classes from elsewhere, "
                "whose code is never run. Export it as ONNX where it was trained."
            ) from error
        if network.task != "detect":
            return Conversion(str(network.task))
        # Ultralytics stamps every checkpoint that it saves, and a run's has no stamp.
        if "version" not in checkpoint and "date" not in checkpoint:
            names = [network.names[index] for index in range(len(network.names))]
            strides = tuple(int(stride) for stride in network.stride)
            return Conversion("detect", as_onnx(weights), network.args["imgsz"], names, strides)
        options = {"format": "onnx", "dynamic": True, "simplify": False, "device": "cpu"}
        exporter = Exporter(overrides=options | {"batch": 1, "imgsz": network.args["imgsz"]})
        return Conversion("detect", Path(exporter(network)).read_bytes())
