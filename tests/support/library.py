"""Models for the library that need neither training nor a trial."""

import shutil

from pipeline.detect.onnx.model import STARTER_MODEL, amended
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.pictures import encode_png
from tests.support.ultralytics_exports import spot_picture
from weldweb.experiments.weights import store_weights
from weldweb.library.catalogue import Candidate, store

SPLITS = ["train", "val", "test", "test", "test"]


def variant_of_starter(threshold=0.5, **changes):
    """Each threshold gives another file."""
    return amended(STARTER_MODEL.read_bytes(), threshold=threshold, **changes)


def add_variant(name, threshold=0.5, author_id=None, **changes):
    return store(Candidate.of(variant_of_starter(threshold, **changes)), name, author_id)


def give_starter_weights(run, folder):
    """As if the run had trained them."""
    for source in (STARTER_WEIGHTS, STARTER_MODEL):
        shutil.copy(source, folder / f"weights{source.suffix}")
    store_weights(run, folder / "weights.pt", 1)
    run.settings = vars(Candidate.of(STARTER_MODEL.read_bytes()).record.settings)
    run.save()
    return run


def spots_dataset():
    """Five welds, each with two black and one white defect that the spot finder boxes exactly."""
    files = {"classes.txt": "black defect\nwhite defect", "welds.csv": "file,weld,split\n"}
    for number, split in enumerate(SPLITS):
        dark, light = [(44 + 16 * number, 60), (220, 124)], [(148, 28 + 24 * number)]
        files[f"images/{number}.png"] = encode_png(spot_picture(dark, light=light))
        files[f"labels/{number}.txt"] = "".join(
            f"{index} {x / 320} {y / 192} {16 / 320} {16 / 192}\n"
            for index, places in enumerate([dark, light])
            for x, y in places
        )
        files["welds.csv"] += f"{number}.png,W{number},{split}\n"
    return files
