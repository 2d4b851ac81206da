import json
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.detect.yolo.networks import network_named
from pipeline.detect.yolo.process import child_environment

FAMILIES = [
    "weld-medium",
    "yolov5n",
    "yolov8n",
    "yolov8n-p2",
    "yolov8n-p6",
    "yolov10n",
    "yolo11n",
    "yolo26n",
]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    # Ultralytics would take this for the yaml of that name.
    (folder / "yolov8n.yaml").write_text("not: a network")
    command = [sys.executable, Path(__file__).with_name("family_checks.py"), folder, *FAMILIES]
    subprocess.run(command, env=child_environment(folder), cwd=folder, check=True)
    return json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_trains_and_is_searched_through_onnx(report, name):
    own, known = report[name], network_named(name)
    assert own["share_as_in_torch"] > 0.99 and own["classes_found"] == [0, 1]
    assert own["settings"]["strides"] == list(known.strides)
    assert own["million_weights"] == pytest.approx(known.million_weights, rel=0.1)
    assert (own["settings"]["flips"], own["settings"]["start"]) == (4, "random weights")
