"""Makes the starter model that ships with weldweb: `python -m pipeline.detect.starter`.

With `--onnx-only` it keeps the weights, and only writes them as ONNX again.
"""

import sys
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

FILM_COUNT = 460
VALIDATION_FILM_COUNT = 20
SETTINGS = {"start_from": RANDOM, "steps": 9000, "epochs": 6, "learning_rate": 0.007}
# Finer films are shrunk to the first. Coarser ones, up to the second, it has learnt as they are.
MM_PER_PX = (0.08, 0.2)


def stored_film(index: int, folder: Path) -> LabelledPicture:
    picture, labels = starter_film(index)
    path = folder / f"{index}.png"
    path.write_bytes(encode_png(picture))
    return LabelledPicture(Picture(path), tuple(labels))


def write_weights() -> None:
    with TemporaryDirectory(prefix="weldweb-starter-") as name:
        folder = Path(name)
        print(f"Simulating {FILM_COUNT} films.", flush=True)
        films = [stored_film(index, folder) for index in range(FILM_COUNT)]
        val, learnt = films[:VALIDATION_FILM_COUNT], films[VALIDATION_FILM_COUNT:]
        request = TrainingRequest(
            CLASS_NAMES, learnt, val, [], "quick", 0, folder, settings=SETTINGS
        )
        STARTER_WEIGHTS.write_bytes(DETECTOR.train(request, PrintedLog()).weights.read_bytes())


def starter_model() -> bytes:
    """The weights as a file that `Model` opens."""
    stated = Stated(recipe_named("default")[1], scale=1.0, mm_per_px=MM_PER_PX[0])
    return amended(
        from_weights(STARTER_WEIGHTS, PrintedLog(), stated),
        mm_per_px=MM_PER_PX,
        class_polarities={CLASS_OF_KIND[kind.name]: kind.polarity for kind in FLAW_KINDS},
    )


if __name__ == "__main__":
    if "--onnx-only" not in sys.argv:
        write_weights()
    STARTER_MODEL.write_bytes(starter_model())
