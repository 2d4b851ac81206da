"""All that training needs to carry on after an epoch as if it had never stopped."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch

from pipeline.detect.types import EpochRecord
from pipeline.detect.yolo.messages import TrainingJob


@dataclass
class History:
    epochs: list[EpochRecord] = field(default_factory=list)
    chosen: EpochRecord | None = None
    chosen_weights: bytes = b""
    seconds: float = 0


def identity_of(job: TrainingJob, method_version: int) -> str:
    """Differs between any two jobs that must not share a checkpoint."""
    request = job.request
    films = [
        [(film.picture.path.name, film.picture.region, film.labels, film.ignored) for film in own]
        for own in (request.train, request.val, job.replay.scenes if job.replay else ())
    ]
    facts = (method_version, job.settings, request.seed, list(request.class_names), films)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def pack(
    identity: str, history: History, rng: np.random.Generator, optimiser: dict[str, Any]
) -> bytes:
    assert history.chosen
    generator: Any = rng.bit_generator
    contents = io.BytesIO()
    state = {
        "identity": identity,
        "epochs": json.dumps([asdict(record) for record in history.epochs]),
        "chosen_epoch": history.chosen.epoch,
        "chosen_weights": torch.frombuffer(bytearray(history.chosen_weights), dtype=torch.uint8),
        "seconds": history.seconds,
        "rng": json.dumps([generator.state, generator.seed_seq.state]),
        "optimiser": optimiser,
    }
    torch.save(state, contents)
    return contents.getvalue()


def unpack(
    identity: str, contents: bytes
) -> tuple[History, np.random.Generator, dict[str, Any]] | None:
    """None if it is damaged, or from other training."""
    try:
        # Torch writes each part's checksum, but doesn't look at it when it loads.
        if zipfile.ZipFile(io.BytesIO(contents)).testzip():
            return None
        state = torch.load(io.BytesIO(contents), map_location="cpu", weights_only=True)
    except Exception:
        return None
    if state["identity"] != identity:
        return None
    epochs = [EpochRecord(**record) for record in json.loads(state["epochs"])]
    weights = state["chosen_weights"].numpy().tobytes()
    history = History(epochs, epochs[state["chosen_epoch"] - 1], weights, state["seconds"])
    # Each step spawns its generators from the seed sequence, which keeps its own count.
    generator_state, sequence = json.loads(state["rng"])
    rng = np.random.default_rng(np.random.SeedSequence(**sequence))
    rng.bit_generator.state = generator_state
    return history, rng, state["optimiser"]
