"""Makes the starter model that ships with weldweb: `python -m pipeline.detect.starter`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.detect.types import LabelledPicture, Picture, PrintedLog, TrainingRequest
from pipeline.detect.yolo.presets import PRESETS, STARTER_WEIGHTS
from pipeline.detect.yolo.running import train
from pipeline.detect.yolo.starter_films import CLASS_NAMES, starter_film
from pipeline.pictures import encode_png

FILM_COUNT = 460
VALIDATION_FILM_COUNT = 20
PRESET = replace(
    PRESETS["quick"], from_starter=False, epochs=6, steps_per_epoch=1500, learning_rate=0.007
)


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
        request = TrainingRequest(CLASS_NAMES, learnt, val, [], "starter", 0, folder)
        STARTER_WEIGHTS.write_bytes(train(request, PrintedLog(), PRESET).weights.read_bytes())


if __name__ == "__main__":
    main()
