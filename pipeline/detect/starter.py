"""Trains the starter model that ships with weldweb."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.detect.onnx.adding import Stated, from_weights
from pipeline.detect.onnx.model import STARTER_MODEL, amended
from pipeline.detect.settings import RANDOM
from pipeline.detect.types import LabelledPicture, Picture, PrintedLog, TrainingRequest
from pipeline.detect.yolo.detector import DETECTOR
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.detect.yolo.starter_films import CLASS_NAMES, CLASS_OF_KIND, starter_film
from pipeline.pictures import encode_png
from pipeline.preprocess import recipe_named
from pipeline.simulate import FLAW_KINDS
from pipeline.simulate.scenes import DEFECT_KINDS

FILM_COUNT = 1000
VALIDATION_FILM_COUNT = 20
STEPS = 15_000
SETTINGS = {"epochs": 6, "learning_rate": 0.006, "validation_tiles": 400}
# Finer films are shrunk to the first. Coarser ones, up to the second, it has learnt as they are.
MM_PER_PX = (0.08, 0.2)


def stored_film(index: int, folder: Path) -> LabelledPicture:
    picture, labels = starter_film(index)
    path = folder / f"{index}.png"
    path.write_bytes(encode_png(picture))
    return LabelledPicture(Picture(path), tuple(labels))


def trained_weights(steps: int, start: Path | None) -> bytes:
    with TemporaryDirectory(prefix="weldweb-starter-") as name:
        folder = Path(name)
        print(f"Simulating {FILM_COUNT} films.", flush=True)
        films = [stored_film(index, folder) for index in range(FILM_COUNT)]
        val, learnt = films[:VALIDATION_FILM_COUNT], films[VALIDATION_FILM_COUNT:]
        request = TrainingRequest(CLASS_NAMES, learnt, val, [], "quick", 0, folder)
        settings = SETTINGS | {"steps": steps, "start_from": start.name if start else RANDOM}
        request = replace(request, settings=settings, start_weights=start and start.resolve())
        return DETECTOR.train(request, PrintedLog()).weights.read_bytes()


def starter_model() -> bytes:
    """The weights as a file that `Model` opens."""
    stated = Stated(recipe_named("default")[1], scale=1.0, mm_per_px=MM_PER_PX[0])
    polarities = {CLASS_OF_KIND[kind.name]: kind.polarity for kind in FLAW_KINDS}
    polarities |= {kind.name: "black" if kind.is_dark else "white" for kind in DEFECT_KINDS}
    return amended(
        from_weights(STARTER_WEIGHTS, PrintedLog(), stated),
        mm_per_px=MM_PER_PX,
        class_polarities=polarities,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--start-from", type=Path, help="weights that this command wrote")
    parser.add_argument("--onnx-only", action="store_true", help="only write them as ONNX again")
    options = parser.parse_args()
    if not options.onnx_only:
        STARTER_WEIGHTS.write_bytes(trained_weights(options.steps, options.start_from))
    STARTER_MODEL.write_bytes(starter_model())


if __name__ == "__main__":
    main()
