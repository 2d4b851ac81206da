"""How long a run will take, and on what."""

from functools import cache
from statistics import median
from typing import NamedTuple

from pipeline.detect import Detector, Settings, detectors
from weldweb.experiments.models import Run, StudyKind
from weldweb.jobs.models import JobState, Queue
from weldweb.jobs.presence import listening_workers

RUNS_LOOKED_AT = 60
RUNS_TO_ESTIMATE_FROM = 5
# A far shorter run is mostly starting and searching, and so says little of a long one.
LARGEST_RATIO = 3


class Estimate(NamedTuple):
    seconds: float | None
    is_measured: bool
    """Whether it comes from this installation's runs, and not from two idle cores."""


class Estimator:
    """Reads each detector's latest runs once, so keep one for a whole list."""

    def __init__(self) -> None:
        self._timings = cache(_latest_timings)

    def run(self, detector: str, settings: Settings) -> Estimate:
        """As the latest runs with these settings took, or else in proportion to similar ones."""
        if not (trainer := detectors().get(detector)):
            return Estimate(None, False)
        usual = trainer.estimate_seconds(settings)
        same, similar = [], []
        for own, seconds in self._timings(trainer):
            if own == settings:
                same.append(seconds)
            theirs = trainer.estimate_seconds(own)
            if usual and theirs and max(usual / theirs, theirs / usual) <= LARGEST_RATIO:
                similar.append(seconds * usual / theirs)
        if known := same or similar:
            return Estimate(median(known[:RUNS_TO_ESTIMATE_FROM]), True)
        return Estimate(usual, False)


def _latest_timings(trainer: Detector) -> list[tuple[Settings, float]]:
    """The settings and seconds of runs that were never interrupted."""
    runs = Run.objects.filter(
        study__kind=StudyKind.TRAINED,
        study__detector=trainer.name,
        study__preset__in=trainer.presets,
        training_job__state=JobState.SUCCEEDED,
        training_job__attempt=1,
    )
    latest = runs.order_by("-pk").values_list(
        "study__preset", "study__settings", "training_job__started_at", "training_job__finished_at"
    )
    return [
        ({**trainer.presets[preset].settings, **stored}, (end - start).total_seconds())
        for preset, stored, start, end in latest[:RUNS_LOOKED_AT]
        if start and end
    ]


def training_devices(detector: str) -> list[str]:
    """What the training workers that are listening would train on, as far as they have said."""
    reports = listening_workers().filter(queue=Queue.TRAINING).values_list("devices", flat=True)
    return sorted({device for each in reports if (device := each.get(detector))})
