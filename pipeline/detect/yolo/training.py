"""The training loop. Ultralytics gives the network, loss and averaging; its trainer is not used,
because that reads fixed pictures, picks checkpoints by its own score and contacts the network."""

import math
import platform
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import fmean

import cv2
import numpy as np
import torch
import ultralytics

from pipeline.detect.crops import CropSampler, load_pool
from pipeline.detect.messages import DetectionJob, Progress, TrainingJob
from pipeline.detect.types import EpochRecord, TrainingError, TrainingResult
from pipeline.detect.views import Framing, View, working_scale
from pipeline.detect.yolo.inference import SCORE_FLOOR, run_detection
from pipeline.detect.yolo.lanes import LANE_COUNT, Gradients
from pipeline.detect.yolo.network import best_device, build_network, save_network
from pipeline.detect.yolo.optimiser import Optimiser
from pipeline.detect.yolo.validation import Validation

Send = Callable[[object], None]

# The share of the progress bar that comes before the final search of the films.
TRAINING_SHARE = 0.95
STEPS_BEFORE_ESTIMATE = 10


def run_training(job: TrainingJob, send: Send) -> TrainingResult:
    request, preset = job.request, job.preset
    started = time.monotonic()
    send(Progress(0.0, "Reading the films", None))
    request.work_dir.mkdir(parents=True, exist_ok=True)
    weights = request.work_dir / "weights.pt"
    run = Run(job, send)
    device = torch.cuda.get_device_name() if best_device().type == "cuda" else "cpu"
    send(f"Training {preset.model} on {device} from random weights, with seed {request.seed}.")
    send(f"{preset.steps} steps of {preset.batch} crops, each {preset.tile_px} px square.")
    if run.framing.scale is not None:
        send(f"Films are seen at {run.framing.scale:.0%} of their size, to suit the labels.")

    chosen: EpochRecord | None = None
    for record in run.epochs():
        send(record)
        send(_describe(record, preset.epochs))
        if chosen is None or replaces(record, chosen, preset.epochs):
            chosen = record
            save_network(run.optimiser.average.ema, weights, preset.tile_px)
    assert chosen is not None
    send(f"Keeping the weights of epoch {chosen.epoch}.")
    train_seconds = time.monotonic() - started

    settings = {
        "tile_px": preset.tile_px,
        "scale": run.framing.scale,
        "score_floor": SCORE_FLOOR,
        "class_names": list(request.class_names),
        "preset": request.preset,
        "seed": request.seed,
        "model": preset.model,
        "box_loss": "GIoU",
        "optimiser": "Muon and AdamW",
        "learning_rate": preset.learning_rate,
        "device": device,
        "threads": LANE_COUNT * torch.get_num_threads(),
        "batch": preset.batch,
        "steps": preset.steps,
        "epochs": preset.epochs,
        "chosen_epoch": chosen.epoch,
        "validation_films": len(run.validation.views),
    }

    def send_search(progress: Progress) -> None:
        send(replace(progress, fraction=TRAINING_SHARE + (1 - TRAINING_SHARE) * progress.fraction))

    # From the saved file, so that these are the detections that a later search gives.
    detections = run_detection(DetectionJob(weights, settings, request.predict), send_search)
    search_seconds = time.monotonic() - started - train_seconds
    settings["seconds_per_film"] = (
        round(search_seconds / len(detections), 3) if detections else None
    )
    return TrainingResult(weights, settings, _versions(), train_seconds, detections)


def replaces(record: EpochRecord, chosen: EpochRecord, epochs: int) -> bool:
    """The best of the run's second half is kept: on few films, an early best is mostly luck."""
    if record.val_map50 is None or chosen.val_map50 is None or chosen.epoch <= epochs // 2:
        return True
    return record.val_map50 >= chosen.val_map50


class Run:
    def __init__(self, job: TrainingJob, send: Send) -> None:
        self.request, self.preset, self.send = job.request, job.preset, send
        labels = (label for film in self.request.train for label in film.labels)
        scale = None if self.preset.resize_region else working_scale(labels)
        self.framing = Framing(self.preset.tile_px, scale)
        self.rng = np.random.default_rng(self.request.seed)
        torch.manual_seed(self.request.seed)
        self.network = build_network(
            self.preset.model, self.request.class_names, self.preset.tile_px
        )
        self.gradients = Gradients(self.network)
        self.optimiser = Optimiser(self.network, self.preset)
        self.validation = Validation(job, self.framing)
        self.started = time.monotonic()

    def epochs(self) -> Iterator[EpochRecord]:
        pool: list[View] = []
        for epoch in range(1, self.preset.epochs + 1):
            if len(pool) < len(self.request.train):
                pool.clear()
                pool += load_pool(self.request.train, self.framing, self.rng)
            sampler = CropSampler(pool, self.preset.tile_px, self.rng)
            losses = [self._step(sampler, epoch) for _ in range(self.preset.steps_per_epoch)]
            del sampler  # It holds the pool, which must go before the next is read.
            averaged = self.optimiser.average.ema
            yield EpochRecord(
                epoch=epoch,
                train_loss=fmean(losses),
                val_loss=self.validation.loss(averaged),
                val_map50=self.validation.map50(averaged),
            )

    def _step(self, sampler: CropSampler, epoch: int) -> float:
        crops = [sampler.augmented() for _ in range(self.preset.batch)]
        loss = self.gradients.compute(crops)
        if not math.isfinite(loss):
            raise TrainingError(
                f"Training diverged in epoch {epoch}: the loss is no longer a number. "
                "Try another seed."
            )
        self.optimiser.step()
        steps = self.optimiser.steps_taken
        done = TRAINING_SHARE * steps / self.preset.steps
        seconds_left = (time.monotonic() - self.started) * (1 - done) / done
        message = f"Training epoch {epoch} of {self.preset.epochs}"
        self.send(Progress(done, message, seconds_left if steps >= STEPS_BEFORE_ESTIMATE else None))
        return loss


def _describe(record: EpochRecord, epochs: int) -> str:
    figures = {
        "training loss": record.train_loss,
        "validation loss": record.val_loss,
        "validation mAP50": record.val_map50,
    }
    known = ", ".join(f"{name} {value:.3f}" for name, value in figures.items() if value is not None)
    return f"Epoch {record.epoch} of {epochs}: {known}"


def _versions() -> dict[str, str]:
    return {
        "python": platform.python_version(),
        "numpy": np.__version__,
        "opencv": cv2.__version__,
        "torch": str(torch.__version__),
        "ultralytics": ultralytics.__version__,
    }
