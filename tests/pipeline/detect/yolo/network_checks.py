"""Prints measurements for test_network.py, since torch may only be imported in a child process."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from pipeline.boxes import Box, Label
from pipeline.detect import (
    EpochRecord,
    LabelledPicture,
    Picture,
    TrainingError,
    TrainingRequest,
)
from pipeline.detect.yolo.child.loss import GAINS, DetectionLoss, GiouBoxLoss
from pipeline.detect.yolo.child.network import as_input, build_network, load_network
from pipeline.detect.yolo.child.training import Run, replaces, run_training
from pipeline.detect.yolo.crops.warping import Crop
from pipeline.detect.yolo.messages import TrainingJob
from pipeline.detect.yolo.presets import PRESETS
from pipeline.detect.yolo.settings import YoloSettings
from pipeline.films.region import Region
from pipeline.pictures import encode_png

folder = Path(sys.argv[1])
(folder / "film.png").write_bytes(encode_png(np.full((100, 200, 3), (200, 120, 40), np.uint8)))
picture = Picture(folder / "film.png", Region(((20, 20), (180, 20), (180, 80), (20, 80))))
films = [LabelledPicture(picture, (Label(Box(50, 40, 12, 12), 0),))]
request = TrainingRequest(["pore"], films, films, [picture], "smoke", 0, folder)
two_steps = YoloSettings(epochs=1, steps=2, batch=4)
report = {}

cells = torch.ones(1, 1, dtype=torch.bool)
boxes = torch.tensor([[[0.0, 0, 2, 2]]]), torch.tensor([[[1.0, 1, 3, 3]]])
anchors, ones = torch.full((1, 2), 1.5), torch.ones(1, 1, 1)
arguments = torch.zeros(1, 1, 32), boxes[0], anchors, boxes[1], ones, 1.0, cells, None, None
report["box_loss"] = float(GiouBoxLoss(8)(*arguments)[0])

inputs = []


def watch(module, given):
    if isinstance(module, torch.nn.Conv2d) and module.in_channels == 3 and given[0].any():
        inputs.append((module.training, (given[0].mean(dim=(0, 2, 3)) * 255).round().tolist()))


with torch.nn.modules.module.register_module_forward_pre_hook(watch):
    run_training(TrainingJob(request, two_steps), lambda _: None)
report["training_inputs"] = [levels for training, levels in inputs if training]
report["other_inputs"] = [levels for training, levels in inputs if not training]

paper = YoloSettings(**PRESETS["paper"].settings | {"tile_px": 64, "epochs": 1, "steps": 1})
result = run_training(TrainingJob(request, paper), lambda _: None)
report["paper"] = result.settings
grain = np.random.default_rng(0).integers(0, 256, (3, 64, 64, 3), np.uint8)
network = load_network(result.weights).eval()
session = onnxruntime.InferenceSession(result.weights.with_suffix(".onnx"))
with torch.no_grad():
    in_torch = network(as_input(grain, network))[0].cpu().numpy()
report["onnx_error"] = float(np.abs(session.run(None, {"pictures": grain})[0] - in_torch).max())

try:
    list(Run(TrainingJob(request, replace(two_steps, learning_rate=1e30)), lambda _: None).epochs())
except TrainingError as error:
    report["diverged"] = str(error)

report["chosen"] = []
for scores in [0.9, 0.1, 0.2, 0.8, 0.4, 0.3], [None] * 6:
    chosen, *later = (EpochRecord(epoch, 1, 1, map50) for epoch, map50 in enumerate(scores, 1))
    for record in later:
        chosen = record if replaces(record, chosen, 6) else chosen
    report["chosen"].append(chosen.epoch)

network = build_network("weld-small", ["shown", "unknown"])
crop = Crop(grain[0], [Label(Box(20, 20, 12, 12), 0)], unknown=[1])
DetectionLoss(network, 2)([crop, crop]).sum().backward()
biases = sum(branch[-1].bias.grad.abs() for branch in network.model[-1].cv3)
report["class_gradients"] = biases.tolist()

# With the other terms off and GIoU's marked, a loss shows whether it came through GIoU.
GAINS.update(box=1.0, cls=0.0, dfl=0.0)
giou = GiouBoxLoss.forward
GiouBoxLoss.forward = lambda *given: (giou(*given)[0] * 0 + 42, giou(*given)[1])
(record,) = Run(TrainingJob(request, two_steps), lambda _: None).epochs()
report["marked_losses"] = [record.train_loss, record.val_loss]

(folder / "report.json").write_text(json.dumps(report))
