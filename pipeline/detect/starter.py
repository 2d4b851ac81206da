"""Makes the starter model that ships with weldweb: `python -m pipeline.detect.starter`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.detect.types import LabelledPicture, Picture, PrintedLog, TrainingRequest
from pipeline.detect.yolo.detector import DETECTOR
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.detect.yolo.settings import RANDOM
from pipeline.detect.yolo.starter_films import CLASS_NAMES, starter_film
from pipeline.pictures import encode_png

FILM_COUNT = 460
VALIDATION_FILM_COUNT = 20
SETTINGS = {"start_from": RANDOM, "steps": 9000, "epochs": 6, "learning_rate": 0.007}


def stored_film(index: int, folder: Path) -> LabelledPicture:
    picture, labels = starter_film(index)
    path = folder / f"{index}.png"
    path.write_bytes(encode_png(picture))
    return LabelledPicture(Picture(path), tuple(labels))


def main() -> None:
    with TemporaryDirectory(prefix="weldweb-starter-") as name:
        folder = Path(name)
        print(f"Simulating {FILM_COUNT} films.", flush=True)
        films = [stored_film(index, folder) for index in range(FILM_COUNT)]
        val, learnt = films[:VALIDATION_FILM_COUNT], films[VALIDATION_FILM_COUNT:]
        request = TrainingRequest(
            CLASS_NAMES, learnt, val, [], "quick", 0, folder, settings=SETTINGS
        )
        STARTER_WEIGHTS.write_bytes(DETECTOR.train(request, PrintedLog()).weights.read_bytes())


if __name__ == "__main__":
    main()
