"""A run as one ONNX file that carries all it needs, and the means to use it on film files."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from pipeline import films
from pipeline.boxes import Detection
from pipeline.detect.yolo.network_search import NetworkSearch
from pipeline.errors import InputError
from pipeline.preprocess import ALGORITHM_VERSION, Recipe, Stages

METADATA_KEY = "weldweb"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Procedure:
    """All that leads from a file to the network, and from its scores to indications."""

    recipe: Recipe
    bead_crop: bool
    usual_polarity: films.Polarity
    """That of the run's films, which a doubtful film is taken to have."""
    threshold: float | None = None

    def picture_of(
        self, decoded: films.DecodedFilm, polarity: films.Polarity | None
    ) -> tuple[Any, films.Region | None]:
        """The recipe's picture, and the region to search."""
        if polarity is None:
            guess = films.guess_polarity(decoded)
            polarity = guess.polarity if guess.sure else self.usual_polarity
        stages = Stages.of_file(decoded, polarity)
        region = films.find_region(stages.pixels) if self.bead_crop else None
        return stages.apply(self.recipe), region


def _onnx() -> Any:
    """Late, as it would add half a second to the start of every command."""
    return import_module("onnx")


def packed(network: bytes, settings: Mapping[str, Any], procedure: Procedure) -> bytes:
    model = _onnx().load_from_string(network)
    versions = {"format": FORMAT_VERSION, "recipe_version": ALGORITHM_VERSION}
    record = {**versions, **asdict(procedure), "settings": settings}
    _onnx().helper.set_model_props(model, {METADATA_KEY: json.dumps(record)})
    return bytes(model.SerializeToString())


class Model:
    """A downloaded run. Opening it takes a moment, so keep it for all your films."""

    def __init__(self, path: str | Path) -> None:
        contents = Path(path).read_bytes()
        try:
            properties = _onnx().load_from_string(contents).metadata_props
            record = json.loads({each.key: each.value for each in properties}[METADATA_KEY])
        except Exception as error:
            raise InputError(f"{path} is not a run that was downloaded as ONNX.") from error
        if record["format"] > FORMAT_VERSION or record["recipe_version"] > ALGORITHM_VERSION:
            raise InputError(f"{path} comes from a newer weldweb. Upgrade this one.")
        self.procedure = Procedure(
            Recipe(**record["recipe"]),
            record["bead_crop"],
            record["usual_polarity"],
            record["threshold"],
        )
        self.class_names: list[str] = record["settings"]["class_names"]
        self._detector = NetworkSearch(contents, record["settings"])

    def detect(
        self,
        path: str | Path,
        *,
        frame: int | None = None,
        polarity: films.Polarity | None = None,
        threshold: float | None = None,
    ) -> list[Detection]:
        """Best first, down to `threshold`, or else to the run's frozen one, if it has one."""
        if polarity not in (None, "film", "inverted"):
            raise InputError(f"A polarity is 'film' or 'inverted', not {polarity!r}.")
        with Path(path).open("rb") as stream:
            # The other frames must not pass for clean.
            if frame is None and (count := films.frame_count(stream)) > 1:
                raise InputError(f"{path} has {count} frames. Name one, from frame=0.")
            decoded = films.decode(stream, frame or 0)
        found = self._detector.find(*self.procedure.picture_of(decoded, polarity))
        least = self.procedure.threshold if threshold is None else threshold
        return [detection for detection in found if detection.score >= (least or 0)]
