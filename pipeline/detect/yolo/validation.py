"""Scores a network on validation films after each epoch."""

from statistics import fmean

import numpy as np
import torch

from pipeline.detect.crops import CropSampler, shuffled
from pipeline.detect.messages import TrainingJob
from pipeline.detect.tiling import tile_grid
from pipeline.detect.views import Framing, View, load_labelled_view
from pipeline.detect.yolo.inference import SCORE_FLOOR, detect_in_view
from pipeline.detect.yolo.loss import DetectionLoss
from pipeline.detect.yolo.network import Network
from pipeline.metrics import ScoredFilm, score

MOST_LOSS_BATCHES = 8


class Validation:
    """The same films and crops for every epoch, seed and recipe."""

    def __init__(self, job: TrainingJob, framing: Framing) -> None:
        preset = job.preset
        rng = np.random.default_rng(0)
        self.class_names = job.request.class_names
        self.tile_px = framing.tile_px
        self.films = shuffled(job.request.val, rng)
        self.views: list[View] = []
        tiles = 0
        for film in self.films:
            self.views.append(load_labelled_view(film, framing))
            tiles += len(tile_grid(self.views[-1].frame, self.tile_px))
            if tiles >= preset.validation_tiles:
                break
        sampler = CropSampler(self.views, self.tile_px, rng)
        self.batches = [
            [sampler.plain() for _ in range(preset.batch)]
            for _ in range(min(MOST_LOSS_BATCHES, tiles))
        ]

    def loss(self, network: Network) -> float | None:
        loss_of = DetectionLoss(network)
        with torch.no_grad():
            losses = [float(loss_of(batch).sum()) for batch in self.batches]
        return fmean(losses) if losses else None

    def map50(self, network: Network) -> float | None:
        results = [
            ScoredFilm.ignoring(
                film.labels,
                detect_in_view(network, view, self.tile_px, SCORE_FLOOR),
                film.ignored,
                len(self.class_names),
            )
            for film, view in zip(self.films, self.views, strict=False)
        ]
        return score(self.class_names, results).map50
