"""Searches with a network that weldweb trained, checking all that comes out of it."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace

from pipeline.boxes import Detection
from pipeline.detect.cores import thread_count
from pipeline.detect.onnx.record import Settings
from pipeline.detect.onnx.session import Session, check_scores, wrong_shape
from pipeline.detect.views import Framing, Pixels, view_of
from pipeline.detect.yolo.search import Outputs, Search
from pipeline.errors import InputError
from pipeline.films import Region

MOST_CANDIDATES_PER_BATCH = 300_000


class OwnSearch:
    def __init__(self, contents: bytes, settings: Settings) -> None:
        if settings.tile_px is None:
            raise InputError("It states no tile size.")
        self._session = Session(contents)
        self._search = Search.from_settings(vars(settings))

    def unmirrored(self) -> "OwnSearch":
        twin = copy(self)
        twin._search = replace(self._search, flips=1)
        return twin

    def find(self, picture: Pixels, region: Region | None, scale: float | None) -> list[Detection]:
        view = view_of(picture, region, Framing(self._search.tile_px, scale))
        with ThreadPoolExecutor(thread_count()) as threads:
            return self._search.run(self._forward, view, threads)

    def _forward(self, pictures: Pixels) -> Outputs:
        search, outputs = self._search, self._session.run(pictures)
        rows = 4 + len(search.class_names) * (2 if search.coarse_shrink else 1)
        if outputs.shape[1] != rows:
            raise wrong_shape(outputs, f"the {rows} rows that its classes need")
        _, height, width, _ = pictures.shape
        is_mirrorable = all(height % stride == width % stride == 0 for stride in search.strides)
        cells = sum(height * width // stride**2 for stride in search.strides)
        if search.flips > 1 and not (is_mirrorable and outputs.shape[2] == cells):
            raise wrong_shape(outputs, "that of a network whose mirror images can be averaged")
        check_scores(outputs[:, 4:])
        if (outputs[:, 4:] >= search.score_floor).sum() > MOST_CANDIDATES_PER_BATCH:
            raise InputError("The model calls nearly every pixel a defect. Is it trained?")
        return outputs
