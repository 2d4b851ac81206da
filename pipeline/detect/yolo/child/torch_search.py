"""Searches films through torch, on whichever device the network is."""

import queue
from copy import deepcopy

import numpy as np
import torch

from pipeline.boxes import Detection
from pipeline.detect.views import Pixels, View, view_of
from pipeline.detect.yolo.child.lanes import LANE_COUNT, LANES
from pipeline.detect.yolo.child.network import Network, as_input
from pipeline.detect.yolo.search import PIXELS_PER_BATCH, Outputs, Search
from pipeline.films import Region

PIXELS_PER_BATCH_ON_A_GPU = 2**21


class TorchSearch:
    def __init__(self, network: Network, search: Search) -> None:
        self._search = search
        on_gpu = next(network.parameters()).is_cuda
        self._batch_pixels = PIXELS_PER_BATCH_ON_A_GPU if on_gpu else PIXELS_PER_BATCH
        # The head keeps its last grid, which the lanes would race to replace.
        self._twins: queue.SimpleQueue[Network] = queue.SimpleQueue()
        for _ in range(LANE_COUNT):
            self._twins.put(deepcopy(network))

    def find(self, picture: Pixels, region: Region | None) -> list[Detection]:
        return self.in_view(view_of(picture, region, self._search.framing))

    def in_view(self, view: View) -> list[Detection]:
        return self._search.run(self._forward, view, LANES, self._batch_pixels)

    def _forward(self, pictures: Pixels) -> Outputs:
        twin = self._twins.get()
        try:
            with torch.no_grad():
                return np.asarray(twin(as_input(pictures, twin))[0].cpu())
        finally:
            self._twins.put(twin)
