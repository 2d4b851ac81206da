"""Scores a network on validation films after each epoch."""

import math
from dataclasses import replace
from statistics import fmean

import numpy as np
import torch

from pipeline.detect.views import View, load_labelled_view
from pipeline.detect.yolo.child.loss import DetectionLoss
from pipeline.detect.yolo.child.network import Network
from pipeline.detect.yolo.child.torch_search import TorchSearch
from pipeline.detect.yolo.crops.sampling import CropSampler, shuffled
from pipeline.detect.yolo.messages import TrainingJob
from pipeline.detect.yolo.search import Search
from pipeline.metrics import ScoredFilm, score

MOST_LOSS_BATCHES = 8


class Validation:
    """The same films and crops for every epoch, seed and recipe."""

    def __init__(self, job: TrainingJob, search: Search) -> None:
        settings = job.settings
        rng = np.random.default_rng(0)
        self.search = replace(search, flips=1)
        self.class_count = len(search.class_names)
        self.films = shuffled(job.request.val, rng)
        self.views: list[View] = []
        tiles = 0.0
        for film in self.films:
            self.views.append(load_labelled_view(film, search.framing))
            tiles += self.views[-1].frame.area / search.tile_px**2
            if tiles >= settings.validation_tiles:
                break
        sampler = CropSampler(self.views, search.tile_px, search.coarse_shrink)
        self.batches = [
            [sampler.plain(rng) for _ in range(settings.batch)]
            for _ in range(min(MOST_LOSS_BATCHES, math.ceil(tiles)))
        ]

    def loss(self, network: Network) -> float | None:
        loss_of = DetectionLoss(network, self.class_count)
        with torch.no_grad():
            losses = [float(loss_of(batch).sum()) for batch in self.batches]
        return fmean(losses) if losses else None

    def map50(self, network: Network) -> float | None:
        search = TorchSearch(network, self.search)
        results = [
            ScoredFilm.ignoring(film.labels, search.in_view(view), film.ignored, self.class_count)
            for film, view in zip(self.films, self.views, strict=False)
        ]
        return score(self.search.class_names, results).map50
