"""Trains each network that is named, for test_families.py, in one process that may load torch."""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from pipeline.detect import TrainingRequest, detect, detector_named
from pipeline.detect.types import NoMonitor
from pipeline.detect.yolo.child.network import as_input, load_network
from pipeline.detect.yolo.child.training import run_training
from pipeline.detect.yolo.messages import TrainingJob
from pipeline.detect.yolo.settings import YoloSettings
from tests.support.spots import film_with_spots

folder, report = Path(sys.argv[1]), {}
films = [film_with_spots(folder, seed) for seed in range(2)]
grain = np.random.default_rng(0).integers(0, 256, (3, 128, 192, 3), np.uint8)
for name in sys.argv[2:]:
    request = TrainingRequest("ab", films[:1], films[1:], [], "smoke", 0, folder / name)
    settings = detector_named("yolo").resolve("smoke", {"network": name, "steps": 3, "epochs": 1})
    result = run_training(TrainingJob(request, YoloSettings(**settings)), lambda _: None)
    network = load_network(result.weights)
    session = onnxruntime.InferenceSession(result.weights.with_suffix(".onnx"))
    with torch.no_grad():
        in_torch = network(as_input(grain, network))[0].cpu().numpy()
    in_onnx = session.run(None, {"pictures": grain})[0]
    every_cell = result.settings | {"score_floor": 1e-4}
    (found,) = detect(result.weights, every_cell, [films[1].picture], NoMonitor())
    report[name] = {
        "settings": result.settings,
        "million_weights": sum(each.numel() for each in network.parameters()) / 1e6,
        # A barely trained network magnifies rounding in a few cells.
        "share_as_in_torch": np.isclose(in_onnx, in_torch, rtol=0.01, atol=0.01).mean(),
        "classes_found": sorted({each.class_index for each in found}),
    }
(folder / "report.json").write_text(json.dumps(report))
