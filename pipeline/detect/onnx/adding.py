"""Makes a file that `Model` opens out of one that a user brings: ONNX, or pickled weights."""

import ast
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pipeline.detect.onnx.graph import MAX_FILE_BYTES, metadata_of, read_graph
from pipeline.detect.onnx.model import packed, with_record
from pipeline.detect.onnx.record import (
    LEAST_MM_PER_PX,
    LEAST_SCALE,
    LEAST_SIDE_PX,
    METADATA_KEY,
    MOST_MM_PER_PX,
    MOST_SCALE,
    MOST_SIDE_PX,
    Procedure,
)
from pipeline.detect.onnx.trial import try_model
from pipeline.detect.onnx.weights import record_in
from pipeline.detect.types import Monitor, TrainingError
from pipeline.detect.views import COARSE_SHRINK
from pipeline.detect.yolo.messages import Conversion, ConversionJob
from pipeline.detect.yolo.networks import COARSE_SUFFIX, OWN_STRIDES
from pipeline.detect.yolo.process import run_in_child
from pipeline.detect.yolo.search import FLIPS, SCORE_FLOOR, WINDOW_PX, Search
from pipeline.errors import InputError
from pipeline.formats.json_files import shaped
from pipeline.preprocess import Recipe, recipe_named

MAX_LITERAL_CHARACTERS = 200_000
ZIP_START = b"PK\x03\x04"
OTHER_TASKS = {
    "segment": "a segmentation",
    "semantic": "a semantic segmentation",
    "pose": "a pose",
    "obb": "an oriented-box (OBB)",
    "classify": "a classification",
    "depth": "a depth",
}


@dataclass(frozen=True)
class Stated:
    """What a user says of a model that weldweb didn't pack. The defaults do as `predict` does."""

    recipe: Recipe | None = None
    """None: each film as its file has it. Every recipe, even `raw`, is in film polarity."""
    scale: float | None = None
    """Films are resized by this and cut into tiles. With neither, each is taken whole."""
    tile_px: int | None = None
    """None: the network's own size."""
    mm_per_px: float | None = None
    """Of the films that it learnt from, before `scale`."""
    bead_crop: bool = False
    inverted: bool = False
    """It learnt from pictures in which dense metal is dark."""

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("scale", self.scale, LEAST_SCALE, MOST_SCALE),
            ("tile size in pixels", self.tile_px, LEAST_SIDE_PX, MOST_SIDE_PX),
            ("mm per pixel", self.mm_per_px, LEAST_MM_PER_PX, MOST_MM_PER_PX),
        ):
            if value is not None and not least <= value <= most:
                raise InputError(f"The {name} must be from {least:g} to {most:g}, not {value}.")

    @property
    def procedure(self) -> Procedure:
        return Procedure(
            self.recipe or recipe_named("raw")[1],
            self.bead_crop,
            "inverted" if self.inverted else "film",
            mm_per_px=(self.mm_per_px, self.mm_per_px) if self.mm_per_px else None,
            keeps_polarity=not (self.recipe or self.inverted),
        )


NOTHING_STATED = Stated()


def is_pickled(start: bytes) -> bool:
    """Whether a file that starts so is PyTorch's, in its present or its older form."""
    return start.startswith((ZIP_START, b"\x80"))


def from_onnx(contents: bytes, stated: Stated = NOTHING_STATED) -> bytes:
    """weldweb's own file as it is, or an Ultralytics detection export with what was stated.

    Either has been tried on a picture, which takes a second or two.
    """
    if is_pickled(contents):
        raise InputError(
            "These are pickled weights, not ONNX. Export them with format=onnx, or ask an "
            "administrator to add them with `weldweb model add`."
        )
    metadata = metadata_of(read_graph(contents))
    if METADATA_KEY not in metadata:
        contents = _from_export(contents, metadata, stated)
    else:
        refuse_if_stated(stated)
    try_model(contents)
    return contents


def refuse_if_stated(stated: Stated) -> None:
    if stated != NOTHING_STATED:
        raise InputError("This file carries its own recipe, scale and tile, so state none.")


def from_weights(path: Path, monitor: Monitor, stated: Stated = NOTHING_STATED) -> bytes:
    """From an Ultralytics checkpoint or a run's weights.pt, loaded in the restricted child."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    try:
        conversion: Conversion = run_in_child(ConversionJob(path.resolve()), monitor)
    except TrainingError as error:
        raise InputError(str(error)) from error
    _check_task(conversion.task)
    if conversion.run_tile_px is None:
        return from_onnx(conversion.onnx, stated)
    if record := record_in(path):
        return from_onnx(with_record(conversion.onnx, record), stated)
    if stated.inverted:
        raise InputError("These are a run's weights, which always see films in film polarity.")
    if not (stated.recipe and stated.scale):
        raise InputError(
            "These are the weights of a run from an earlier weldweb, and don't say how it saw "
            "films. Give --recipe and --scale as the run's page has them, and --bead-crop if it "
            "used that. Or add the run's ONNX file, which says it all."
        )
    contents = packed(conversion.onnx, asdict(_search_of(conversion, stated)), stated.procedure)
    try_model(contents)
    return contents


def _search_of(run: Conversion, stated: Stated) -> Search:
    """How the run searched, as far as weights that have no record tell."""
    assert run.run_tile_px
    half = len(run.output_names) // 2
    fine = run.output_names[:half]
    has_coarse = run.output_names[half:] == [name + COARSE_SUFFIX for name in fine]
    is_ours = run.strides == OWN_STRIDES
    tile_px = stated.tile_px or run.run_tile_px
    if tile_px % max(run.strides):
        raise InputError(f"This network's tiles are a multiple of {max(run.strides)} px.")
    return Search(
        class_names=fine if has_coarse else run.output_names,
        tile_px=tile_px,
        scale=stated.scale,
        window_px=WINDOW_PX if is_ours else None,
        coarse_shrink=COARSE_SHRINK if has_coarse else None,
        flips=len(FLIPS) if is_ours else 1,
        strides=run.strides,
    )


def _from_export(contents: bytes, metadata: Mapping[str, str], stated: Stated) -> bytes:
    if not {"task", "names", "imgsz"} <= metadata.keys():
        raise InputError(
            "It is neither weldweb's ONNX file nor an Ultralytics export: its metadata has no "
            "task, class names or imgsz. Export it with `yolo export format=onnx`."
        )
    _check_task(metadata["task"])
    title = metadata.get("description", "").partition(" trained on ")[0]
    if "rtdetr" in (metadata.get("head", "") + title).lower().replace("-", ""):
        raise InputError("It is an RT-DETR model. Only YOLO detectors can be used.")
    names = shaped(_literal(metadata, "names"), dict[int, str], "names")
    if sorted(names) != list(range(len(names))):
        raise InputError("Its classes are not numbered from 0 without a gap.")
    export = {
        "imgsz": _literal(metadata, "imgsz"),
        "stride": _literal({"stride": "32", **metadata}, "stride"),
        # Older exports don't say, and a little more padding does no harm.
        "end_to_end": metadata.get("end2end") != "False",
        "inverts": stated.inverted,
    }
    is_tiled = stated.tile_px or stated.mm_per_px
    settings = {
        "class_names": [names[index] for index in range(len(names))],
        "scale": stated.scale or (1.0 if is_tiled else None),
        "tile_px": stated.tile_px,
        "score_floor": SCORE_FLOOR,
    }
    return packed(contents, settings, stated.procedure, ultralytics=export)


def _check_task(task: str) -> None:
    if task != "detect":
        kind = OTHER_TASKS.get(task, "another kind of")
        raise InputError(f"It is {kind} model. Only detection models (task=detect) can be used.")


def _literal(metadata: Mapping[str, str], key: str) -> Any:
    """Ultralytics writes Python's notation, which is read here and never run."""
    if len(metadata[key]) > MAX_LITERAL_CHARACTERS:
        raise InputError(f"Its metadata {key!r} is too long.")
    try:
        return ast.literal_eval(metadata[key])
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError) as error:
        raise InputError(f"Its metadata {key!r} can't be read.") from error
