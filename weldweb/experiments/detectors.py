"""What differs between the detectors. Everything else in a study is the same for both."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline import detect
from pipeline.detect.classic import PRESETS, ClassicPreset, running
from pipeline.errors import InputError
from pipeline.preprocess import COMPARED_RECIPES
from weldweb.experiments.models import DetectorName, Run, Study
from weldweb.experiments.weights import local_weights
from weldweb.jobs.kinds import JobKind
from weldweb.jobs.models import Queue

MOST_SHORT_RUNS = 3


@dataclass(frozen=True)
class Detector:
    presets: Mapping[str, detect.Preset | ClassicPreset]
    default_recipes: Sequence[str]
    train: Callable[[detect.TrainingRequest, detect.TrainingMonitor], detect.TrainingResult]
    open_finder: Callable[[Path, Mapping[str, Any], detect.Monitor], detect.Finder]


DETECTORS: dict[str, Detector] = {
    DetectorName.YOLO: Detector(detect.PRESETS, COMPARED_RECIPES, detect.train, detect.open_finder),
    DetectorName.CLASSIC: Detector(PRESETS, ["raw"], running.train, running.open_finder),
}


def find_preset(detector: str, name: str) -> detect.Preset | ClassicPreset:
    if detector not in DETECTORS:
        raise InputError(f"There is no detector {detector!r}. Choose from {', '.join(DETECTORS)}.")
    presets = DETECTORS[detector].presets
    if name not in presets:
        raise InputError(f"There is no preset {name!r}. Choose from {', '.join(presets)}.")
    return presets[name]


def finder_of(run: Run, monitor: detect.Monitor) -> detect.Finder:
    with local_weights(run) as weights:
        return DETECTORS[run.study.detector].open_finder(weights, run.settings, monitor)


def in_its_queue(kind: JobKind, study: Study, run_count: int) -> JobKind:
    """A few quick classic runs don't wait behind training. More would crowd out the short jobs."""
    if study.detector != DetectorName.CLASSIC:
        return kind
    is_short = run_count <= MOST_SHORT_RUNS and not PRESETS[study.preset].is_whole_grid
    return replace(kind, queue=Queue.SHORT) if is_short else kind
