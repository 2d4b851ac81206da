"""From file to boxes, warm, beside SAHI with the same weights and recipe.

pip install --no-deps sahi shapely tqdm fire termcolor
python -m benchmarks.inference OUT/gdxray/quick-default-0 gdxray

The first folder is a run that benchmarks.accuracy kept, and the second its dataset.
"""

import argparse
import json
import logging
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.datasets import real_set
from benchmarks.timing import timed
from benchmarks.trainings import PROCEDURE, model_in
from pipeline import films
from pipeline.boxes import Box, Detection
from pipeline.detect.cores import usable_cores
from pipeline.metrics import score
from pipeline.pictures import encode_png

TIMED_SIZE = (5000, 1000)


class Sahi:
    """At the run's scale and score floor, on every core."""

    def __init__(self, run: Path, settings: dict, slice_px: int) -> None:
        os.environ.update(YOLO_OFFLINE="true", YOLO_VERBOSE="false")
        # Late, as Ultralytics switches off OpenCV's threads, which ours is timed with.
        import torch
        from sahi import AutoDetectionModel
        from sahi.predict import get_sliced_prediction

        logging.getLogger("sahi").setLevel(logging.ERROR)
        self.scale, self.class_count = settings["scale"], len(settings["class_names"])
        model = AutoDetectionModel.from_pretrained(
            "ultralytics",
            str(run / "weights.pt"),
            confidence_threshold=settings["score_floor"],
            image_size=slice_px,
            device="cpu",
        )
        model.model.overrides["classes"] = list(range(self.class_count))
        self.predict = partial(
            get_sliced_prediction,
            detection_model=model,
            slice_height=slice_px,
            slice_width=slice_px,
            perform_standard_pred=False,
            verbose=0,
        )
        self.predict(np.zeros((64, 64, 3), np.uint8))  # The first call sets its threads to one.
        torch.set_num_threads(usable_cores())
        cv2.setNumThreads(usable_cores())

    def detect(self, path: Path) -> list[Detection]:
        with path.open("rb") as stream:
            picture = PROCEDURE.picture_of(PROCEDURE.open_film(films.decode(stream), None))
        small = cv2.resize(
            picture, None, fx=self.scale, fy=self.scale, interpolation=cv2.INTER_AREA
        )
        return [
            Detection(
                Box(*(side / self.scale for side in each.bbox.to_xywh())),
                each.category.id,
                each.score.value,
            )
            for each in self.predict(small).object_prediction_list
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("dataset", type=Path, help="in film polarity")
    parser.add_argument("--split", choices=["val", "test"], default="test")
    parser.add_argument("--mm-per-px", type=float, default=0.0403, help="gdxray's, by default")
    options = parser.parse_args()
    settings = json.loads((options.run / "found.json").read_text())["settings"]
    given = real_set(options.dataset, "film")
    scored = given.split(options.split)
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"{place}.png" for place in range(len(scored))]
        for path, film in zip(paths, scored, strict=True):
            path.write_bytes(encode_png(film.stages.film))
        largest = max((film.stages.film for film in scored), key=lambda pixels: pixels.size)
        (folder / "timed.png").write_bytes(encode_png(cv2.resize(largest, TIMED_SIZE)))
        makers = {
            "weldweb": lambda: model_in(options.run).detect,
            "weldweb, indications": lambda: partial(
                model_in(options.run).indications, threshold=0, mm_per_px=options.mm_per_px
            ),
        }
        makers |= {
            f"SAHI, {side} px slices": lambda side=side: Sahi(options.run, settings, side).detect
            for side in (settings["tile_px"], 640)
        }
        print("| Search | 5,000 × 1,000 px | AP50 |\n|---|---|---|")
        for title, make in makers.items():
            detect = make()
            # Kinds that the segmenter adds to the classes are none of the labels'.
            found = [
                (film.labels, [d for d in detect(path) if d.class_index < len(given.class_names)])
                for film, path in zip(scored, paths, strict=True)
            ]
            _, seconds = timed(partial(detect, folder / "timed.png"))
            print(f"| {title} | {seconds:.2f} s | {score(given.class_names, found).map50:.3f} |")


if __name__ == "__main__":
    main()
