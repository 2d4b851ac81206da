import json
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.detect.yolo.process import child_environment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    script = Path(__file__).with_name("network_checks.py")
    subprocess.run([sys.executable, script, folder], env=child_environment(folder), check=True)
    return json.loads((folder / "report.json").read_text())


def test_the_box_loss_is_one_minus_giou(report):
    intersection, union, hull = 1, 7, 9
    assert report["box_loss"] == pytest.approx(1 - (intersection / union - (hull - union) / hull))


def test_training_and_validation_losses_both_use_it(report):
    assert report["marked_losses"] == pytest.approx([42, 42])


def test_the_network_sees_channel_one_first(report):
    assert len(report["training_inputs"]) >= 2
    assert all(first > second > third for first, second, third in report["training_inputs"])
    assert {tuple(levels) for levels in report["other_inputs"]} == {(200, 120, 40)}


def test_the_paper_preset_trains_a_stock_network_on_the_region(report):
    assert (report["paper"]["model"], report["paper"]["scale"]) == ("yolov5s.yaml", None)


def test_divergence_is_explained(report):
    assert report["diverged"].startswith("Training diverged in epoch 1")


def test_the_best_late_checkpoint_is_chosen_or_else_the_last(report):
    assert report["chosen"] == [5, 6]


def test_the_onnx_file_gives_the_networks_outputs(report):
    assert report["onnx_error"] < 0.01


def test_a_crop_teaches_nothing_of_a_class_that_its_labels_do_not_cover(report):
    shown, unknown = report["class_gradients"]
    assert shown > 0.01 and unknown == 0
