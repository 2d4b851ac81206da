"""Real Ultralytics exports, made offline in a few seconds. Each is made once for all test runs.

The spot finder's weights are set by hand: it scores every cell of 8 px by how far it lies below
(class `dark spot`) or above (`light spot`) its surroundings, and draws a box of 16 px round it.
"""

import hashlib
import json
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import cv2
import numpy as np

from pipeline.detect.yolo.process import child_environment

CLASS_NAMES = ["dark spot", "light spot"]
MAKER = Path(__file__).with_name("ultralytics_maker.py")


def spot_picture(spots=((100, 60), (220, 124)), width=320, height=192, light=()):
    """A grey picture with a dark spot at each x, y, and a bright one at each of `light`."""
    picture = np.random.default_rng(0).integers(126, 131, (height, width), dtype=np.uint8)
    for places, level in (spots, 30), (light, 226):
        for place in places:
            cv2.circle(picture, place, 6, level, -1)
    return picture


def spot_finder(**export_arguments) -> bytes:
    """As `yolo export format=onnx imgsz=320` writes it."""
    return made([{"export": export_arguments}])[0]["onnx"]


def spot_finder_weights() -> bytes:
    """As Ultralytics saves a checkpoint."""
    return made([{"export": {}}])[0]["weights"]


def made(orders):
    """For each order, its export, its weights and what `predict` finds with that export.

    An order has `export`, the arguments, and may have `yaml` for a stock network with random
    weights and `picture`, the arguments of `spot_picture`.
    """
    return _made(json.dumps(orders))


@cache
def _made(orders):
    source = orders + MAKER.read_text() + Path(__file__).read_text()
    key = hashlib.sha256((source + version("torch") + version("onnx")).encode()).hexdigest()
    folder = Path(gettempdir(), f"weldweb-test-exports-{key[:16]}")
    if not folder.is_dir():
        with TemporaryDirectory() as scratch:
            fresh = Path(scratch, "made")
            fresh.mkdir()
            for index, order in enumerate(json.loads(orders)):
                cv2.imwrite(str(fresh / f"{index}.png"), spot_picture(**order.get("picture", {})))
            command = [sys.executable, "-P", MAKER, orders]
            subprocess.run(command, cwd=fresh, env=child_environment(Path(scratch)), check=True)
            if not folder.is_dir():
                fresh.rename(folder)
    return [
        {
            "onnx": (folder / f"{index}.onnx").read_bytes(),
            "weights": (folder / f"{index}.pt").read_bytes(),
            "predicted": json.loads((folder / f"{index}.json").read_text()),
        }
        for index in range(len(json.loads(orders)))
    ]
