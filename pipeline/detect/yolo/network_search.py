"""A trained network, ready to search films. It needs neither torch nor a child process."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pipeline.boxes import Detection
from pipeline.detect.cores import thread_count
from pipeline.detect.runtime import open_session
from pipeline.detect.types import TrainingError
from pipeline.detect.views import Pixels, view_of
from pipeline.detect.yolo.search import Outputs, Search
from pipeline.films import Region


class NetworkSearch:
    def __init__(self, onnx: bytes, settings: Mapping[str, Any]) -> None:
        try:
            self._session = open_session(onnx)
        except Exception as error:
            raise TrainingError("This run's ONNX file is damaged.") from error
        self.search = Search.from_settings(settings)

    def find(self, picture: Pixels, region: Region | None = None) -> list[Detection]:
        """What a recipe's picture shows, best first. With a region, only inside it."""
        view = view_of(picture, region, self.search.framing)
        with ThreadPoolExecutor(thread_count()) as threads:
            return self.search.run(self._forward, view, threads)

    def _forward(self, pictures: Pixels) -> Outputs:
        outputs: Outputs = self._session.run(None, {"pictures": pictures})[0]
        return outputs
