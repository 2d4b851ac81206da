"""Works out which network the settings mean, and refuses those that can't be trained together."""

import hashlib
import threading
from pathlib import Path
from typing import Any

from pipeline.detect.interface import LocalFiles
from pipeline.detect.settings import RANDOM, START_FROM, STARTER, Settings
from pipeline.detect.types import NoMonitor, TrainingError
from pipeline.detect.yolo.messages import InspectionJob
from pipeline.detect.yolo.networks import Architecture, network_named
from pipeline.detect.yolo.presets import STARTER_NETWORK
from pipeline.detect.yolo.process import run_in_child
from pipeline.errors import InputError

MOST_YAML_BYTES = 64 * 1024
MOST_PIXELS_IN_A_BATCH = 2**26

_inspected: dict[str, Architecture] = {}
_inspecting = threading.Lock()


def completed(settings: Settings, given: Settings, files: LocalFiles) -> Settings:
    network, facts = _network_of(settings, given, files)
    done = {**settings, **facts, "network": network.name}
    if done[START_FROM] == STARTER and network.name != STARTER_NETWORK:
        done[START_FROM] = RANDOM
    if "epochs" not in given:
        done["epochs"] = min(done["epochs"], done["steps"])
    if "flips" not in given and not done["mirror"]:
        done["flips"] = 1
    if "replay" not in given and done["resize_region"]:
        done["replay"] = 0.0
    _check(done, network)
    return done


def _network_of(
    settings: Settings, given: Settings, files: LocalFiles
) -> tuple[Architecture, dict[str, Any]]:
    """With what must be stored to train that very network again."""
    name, start = settings["network"], given.get(START_FROM, RANDOM)
    if start == RANDOM:
        if "network" in given and files.may_read_paths and name.endswith((".yaml", ".yml")):
            path = Path(name).expanduser()
            if path.name != name or path.is_file():
                return _from_yaml(path)
        return network_named(name), {}
    network, facts = (
        (network_named(STARTER_NETWORK), {}) if start == STARTER else _of_model(start, files)
    )
    if "network" in given and network.name not in (name, f"{name}.yaml"):
        raise InputError(
            f"The model {start} is a {network.name} network, so {name} can't start from it. "
            f"Set the network to {network.name}, or start from random weights."
        )
    return network, facts


def _from_yaml(path: Path) -> tuple[Architecture, dict[str, Any]]:
    try:
        with path.open("rb") as stream:
            contents = stream.read(MOST_YAML_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from error
    if len(contents) > MOST_YAML_BYTES:
        raise InputError(f"{path} is over {MOST_YAML_BYTES // 1024} KiB, too long for a network.")
    try:
        text = contents.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as that.") from error
    # Its name says which scale is meant. The dot tells it from a yaml that Ultralytics ships.
    job = InspectionJob(f"./{path.name}", yaml=text)
    network = _inspect(job, str(path))
    return network, {"network_yaml": job.yaml, "network_size": list(network[2:])}


def _of_model(name: str, files: LocalFiles) -> tuple[Architecture, dict[str, Any]]:
    if files.start_weights is None or not files.start_weights.is_file():
        raise InputError(f"There are no weights of {name!r} to start from.")
    with files.start_weights.open("rb") as stream:
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    # A form asks again whenever a setting changes, and loading torch takes seconds.
    with _inspecting:
        if sha256 not in _inspected:
            job = InspectionJob(name, weights=files.start_weights)
            _inspected[sha256] = _inspect(job, f"The model {name}")
    network = _inspected[sha256]
    return network, {"start_sha256": sha256, "network_size": list(network[2:])}


def _inspect(job: InspectionJob, subject: str) -> Architecture:
    try:
        network: Architecture = run_in_child(job, NoMonitor())
    except TrainingError as error:
        raise InputError(f"{subject} can't be trained. {error}") from error
    return network


def _check(settings: Settings, network: Architecture) -> None:
    tile_px, batch, stride = settings["tile_px"], settings["batch"], max(network.strides)
    if batch % 2:
        raise InputError(
            f"batch must be even, since two threads share it. Try {batch - 1} or {batch + 1}."
        )
    # Batch normalisation needs more than one cell on the coarsest grid.
    if tile_px % stride or tile_px < 2 * stride:
        raise InputError(
            f"{network.name} has a stride of {stride} px, so tile_px must be a multiple of "
            f"{stride}, from {2 * stride}. Try {max(2, round(tile_px / stride)) * stride}."
        )
    if batch * tile_px**2 > MOST_PIXELS_IN_A_BATCH:
        most = MOST_PIXELS_IN_A_BATCH // tile_px**2 // 2 * 2
        raise InputError(f"With tiles of {tile_px} px, batch can be {most} at most.")
    if settings["epochs"] > settings["steps"]:
        raise InputError(f"{settings['steps']} steps can't fill {settings['epochs']} epochs.")
    if settings["flips"] > 1 and not settings["mirror"]:
        raise InputError("flips must be 1 without mirror: the network learns no mirror images.")
    if settings["replay"] and settings["resize_region"]:
        raise InputError("replay must be 0 with resize_region: a scene shows no whole weld.")
