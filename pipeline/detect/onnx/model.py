"""A model as one ONNX file that carries all it needs, and the means to use it on films."""

import json
import math
import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pipeline import films
from pipeline.boxes import Detection
from pipeline.detect.indications import (
    OUTDATED,
    SPECK_MM,
    USUAL_THRESHOLD,
    Searcher,
    indication_classes,
    is_outdated,
)
from pipeline.detect.onnx.export_search import ExportSearch
from pipeline.detect.onnx.graph import MAX_FILE_BYTES, metadata_of, read_graph, with_metadata
from pipeline.detect.onnx.own_search import OwnSearch
from pipeline.detect.onnx.record import (
    LEAST_SCALE,
    METADATA_KEY,
    MOST_SCALE,
    OpenedFilm,
    Procedure,
    read_record,
    record_content,
)
from pipeline.detect.views import Pixels
from pipeline.errors import InputError
from pipeline.films.limits import MAX_PIXELS
from pipeline.preprocess import ALGORITHM_VERSION

__all__ = ["STARTER_MODEL", "Model", "Procedure", "amended", "packed", "record_text", "with_record"]

STARTER_MODEL = Path(__file__).parents[1] / "yolo" / "starter.onnx"
"""The starter as a file that `Model` opens."""


def packed(network: bytes, settings: Mapping[str, Any], procedure: Procedure, **more: Any) -> bytes:
    """The file that `Model` opens. `more` gives further fields of its `Record`."""
    return with_record(network, record_text(settings, procedure, **more))


def with_record(network: bytes, text: str) -> bytes:
    return with_metadata(read_graph(network), METADATA_KEY, text)


def record_text(settings: Mapping[str, Any], procedure: Procedure, **more: Any) -> str:
    # Readers of the first format would search these wrongly, and can ignore all else that is new.
    is_new = procedure.mm_per_px or procedure.recipe.version or "ultralytics" in more
    versions = {"format": 2 if is_new else 1, "recipe_version": ALGORITHM_VERSION}
    record = versions | vars(procedure) | {"recipe": procedure.recipe.record, "settings": settings}
    if procedure.speck_mm is None:
        del record["speck_mm"], record["indications_version"]
    else:
        # Earlier readers would hold the model's own scores against a threshold of indications.
        record["format"] = 3
    return json.dumps(record | more)


def amended(contents: bytes, **changes: Any) -> bytes:
    """A model's file with fields of its `Record` changed, such as `trained_on` or `threshold`."""
    graph = read_graph(contents)
    record = record_content(metadata_of(graph)) | changes
    return with_metadata(graph, METADATA_KEY, json.dumps(record))


class Model:
    """A model's file, from its path or contents. Opening takes a moment, so keep it for all films.

    A file that is unsound, or a network that misbehaves, raises `InputError`.
    """

    def __init__(self, path: str | Path | bytes) -> None:
        if isinstance(path, bytes):
            self._open(path)
            return
        with Path(path).open("rb") as stream:
            contents = stream.read(MAX_FILE_BYTES + 1)
        try:
            self._open(contents)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def _open(self, contents: bytes) -> None:
        self.record = record = read_record(metadata_of(read_graph(contents)))
        self.procedure = record.procedure
        self._search = (
            ExportSearch(contents, record.settings, record.ultralytics)
            if record.ultralytics
            else OwnSearch(contents, record.settings)
        )
        own = record.settings.class_names
        self.indication_classes = indication_classes(own)
        # These name whatever `detect` gives.
        self.class_names = own if record.speck_mm is None else self.indication_classes

    @property
    def searcher(self) -> Searcher:
        settings = self.record.settings
        unmirrored = partial(self._find, self._search.unmirrored())
        is_tiled = settings.scale is not None
        return Searcher(settings.class_names, self.procedure, self.find, unmirrored, is_tiled)

    def find(
        self, picture: Pixels, region: films.Region | None = None, mm_per_px: float | None = None
    ) -> list[Detection]:
        """All that a picture after `procedure.recipe` shows, best first, in its own pixels.

        With a region, only inside it. Given the film's scale, a model that states its own sees
        the picture resampled to that.
        """
        return self._find(self._search, picture, region, mm_per_px)

    def _find(
        self,
        search: ExportSearch | OwnSearch,
        picture: Pixels,
        region: films.Region | None,
        mm_per_px: float | None,
    ) -> list[Detection]:
        scale = self.record.settings.scale
        if scale is not None:
            fitting = math.sqrt(MAX_PIXELS / (picture.shape[0] * picture.shape[1]))
            wanted = scale * self.procedure.zoom_for(mm_per_px)
            scale = min(max(wanted, LEAST_SCALE), MOST_SCALE, max(fitting, 1))
        return search.find(picture, region, scale)

    def detect(
        self,
        path: str | Path,
        *,
        frame: int | None = None,
        polarity: films.Polarity | None = None,
        threshold: float | None = None,
        mm_per_px: float | None = None,
    ) -> list[Detection]:
        """The model's own detections down to `threshold`, or else what its promotion shows.

        Best first. `mm_per_px` is for a file that states no scale.
        """
        if threshold is None and self.procedure.speck_mm is not None:
            return self.indications(path, frame=frame, polarity=polarity, mm_per_px=mm_per_px)
        found = self.searcher.detections(self._read(path, frame, polarity, mm_per_px))
        least = self.procedure.threshold if threshold is None else threshold
        return [detection for detection in found if detection.score >= (least or 0)]

    def indications(
        self,
        path: str | Path,
        *,
        frame: int | None = None,
        polarity: films.Polarity | None = None,
        threshold: float | None = None,
        mm_per_px: float | None = None,
        speck_mm: float | None = None,
    ) -> list[Detection]:
        """The short list for a reader, best first. Its classes are `indication_classes`.

        The threshold and the size of specks are those that were frozen for it, or the usual ones.
        """
        own = self.procedure
        if threshold is None:
            if is_outdated(own.indications_version):
                warnings.warn(OUTDATED, stacklevel=2)
            threshold = USUAL_THRESHOLD if own.speck_mm is None else own.threshold or 0
        if speck_mm is None:
            speck_mm = SPECK_MM if own.speck_mm is None else own.speck_mm
        found = self.searcher.shown(self._read(path, frame, polarity, mm_per_px), speck_mm)
        return [detection for detection in found if detection.score >= threshold]

    def _read(
        self,
        path: str | Path,
        frame: int | None,
        polarity: films.Polarity | None,
        mm_per_px: float | None,
    ) -> OpenedFilm:
        if polarity not in (None, "film", "inverted"):
            raise InputError(f"A polarity is 'film' or 'inverted', not {polarity!r}.")
        if mm_per_px is not None and not 0 < mm_per_px < math.inf:
            raise InputError(f"mm_per_px is a number above 0, not {mm_per_px}.")
        with Path(path).open("rb") as stream:
            # The other frames must not pass for clean.
            if frame is None and (count := films.frame_count(stream)) > 1:
                raise InputError(f"{path} has {count} frames. Name one, from frame=0.")
            decoded = films.decode(stream, frame or 0)
        return self.procedure.open_film(decoded, polarity, mm_per_px)
