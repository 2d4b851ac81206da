"""The baseline: Ultralytics' own trainer and defaults, on whole films, for a given time.

benchmarks.accuracy runs this in a child process, as importing Ultralytics changes OpenCV.
"""

import json
import sys
import time
from pathlib import Path

import torch
from ultralytics import YOLO
from ultralytics.utils import USER_CONFIG_DIR


def main(folder: Path, seconds: float, seed: int) -> None:
    # It would download this font, and only checks that the file is there.
    (USER_CONFIG_DIR / "Arial.ttf").touch()
    model = YOLO("yolo11n.yaml")
    started = time.monotonic()
    model.train(
        data=folder / "data.yaml",
        time=seconds / 3600,
        seed=seed,
        project=folder,
        device="cpu",
        plots=False,
    )
    train_seconds = time.monotonic() - started
    found = {}
    for path in sorted(folder.glob("images/*/*.png")):
        boxes = model.predict(path, conf=0.001, verbose=False)[0].boxes
        corners = boxes.xyxy
        rows = [
            corners[:, :2],
            corners[:, 2:] - corners[:, :2],
            boxes.cls[:, None],
            boxes.conf[:, None],
        ]
        found[path.stem] = torch.cat(rows, dim=1).tolist()
    (folder / "found.json").write_text(json.dumps({"seconds": train_seconds, "found": found}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
