"""The peer: Ultralytics' own trainer and defaults, on tiles of the films, for a given time.

benchmarks.accuracy runs this in a child process, as importing Ultralytics changes OpenCV.
"""

import sys
from pathlib import Path

import torch
from ultralytics import YOLO
from ultralytics.utils import USER_CONFIG_DIR

from pipeline.detect.cores import usable_cores


def main(folder: Path, tile_px: int, seconds: float, seed: int) -> None:
    # It would download this font, and only checks that the file is there.
    (USER_CONFIG_DIR / "Arial.ttf").touch()
    model = YOLO("yolo11n.yaml")
    # By itself it would leave a core free.
    model.add_callback("on_train_start", lambda _: torch.set_num_threads(usable_cores()))
    model.train(
        data=folder / "data.yaml",
        imgsz=tile_px,
        time=seconds / 3600,
        seed=seed,
        project=folder,
        name="train",
        device="cpu",
        cache="ram",
        val=False,
        plots=False,
        # Its default gathers four batches for each step, which leaves a short run too few.
        nbs=16,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
