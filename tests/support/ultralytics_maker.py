"""Run by ultralytics_exports.py in a process of its own, since Ultralytics patches libraries."""

import json
import sys
from pathlib import Path

import cv2
import torch
from ultralytics import YOLO
from ultralytics.data.augment import LetterBox

# The last layer is wide because Ultralytics refuses to write a file under 0.1 MB.
LAYOUT = """
nc: 2
reg_max: 1
end2end: %s
activation: nn.Identity()
backbone: [[-1, 1, Conv, [8, 3, 2]], [-1, 1, Conv, [8, 3, 2]], [-1, 1, Conv, [8, 3, 2]],
           [-1, 1, Conv, [8, 3, 2]], [-1, 1, Conv, [512, 3, 2]]]
head: [[[2, 3, 4], 1, Detect, [nc]]]
"""


def spot_finder(end_to_end):
    Path("spots.yaml").write_text(LAYOUT % end_to_end)
    model = YOLO("spots.yaml", task="detect")
    network = model.model
    network.names = {0: "dark spot", 1: "light spot"}
    for layer in network.model[:-1]:
        layer.conv.weight.zero_()
        layer.conv.weight[0, 0, 1:, 1:] = 1 / 4
    head = network.model[-1]
    for prefix in ["", "one2one_"][: 1 + end_to_end]:
        for level, channels in enumerate([8, 8, 512]):
            sides = torch.nn.Conv2d(channels, 4, 1)
            sides.weight.zero_()
            sides.bias.fill_(1)
            scores = torch.nn.Conv2d(channels, 2, 5, padding=2, padding_mode="replicate")
            scores.weight.zero_()
            scores.bias.fill_(-6 if level == 0 else -20)
            if level == 0:
                scores.weight[0, 0] = 40 / 25
                scores.weight[0, 0, 2, 2] -= 40
                scores.weight[1] = -scores.weight[0]
            getattr(head, f"{prefix}cv2")[level] = torch.nn.Sequential(sides)
            getattr(head, f"{prefix}cv3")[level] = torch.nn.Sequential(scores)
    return model


def stock_network(yaml, picture_path):
    """Random weights, with statistics and biases under which a few cells stand out."""
    model = YOLO(yaml)
    for layer in model.model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
        elif isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
            layer.bias.clamp_(min=-6)
    picture = LetterBox(320, auto=True)(image=cv2.imread(picture_path))
    pictures = torch.from_numpy(picture).permute(2, 0, 1)[None] / 255
    model.model.train()(torch.cat([pictures, pictures.flip(3)]))
    return model


for index, order in enumerate(json.loads(sys.argv[1])):
    torch.manual_seed(0)
    arguments = {"imgsz": 320, **order["export"]}
    with torch.no_grad():
        if "yaml" in order:
            model = stock_network(order["yaml"], f"{index}.png")
        else:
            model = spot_finder(arguments.get("nms") is False)
    model.ckpt = {"train_args": {"task": model.task, "imgsz": arguments["imgsz"]}}
    model.save(f"{index}.pt")
    exported = YOLO(f"{index}.pt").export(format="onnx", simplify=False, **arguments)
    predicted = []
    if model.task == "detect":
        pictures = [f"{index}.png"] * arguments.get("batch", 1)
        result = YOLO(exported).predict(
            pictures, conf=0.005, imgsz=arguments["imgsz"], batch=len(pictures)
        )[0]
        predicted = result.boxes.data.tolist()
    Path(f"{index}.json").write_text(json.dumps(predicted))
