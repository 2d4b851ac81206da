"""How long a run will take, and on what."""

from statistics import median
from typing import NamedTuple

from pipeline.detect import Settings, detectors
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


def estimate_run(detector: str, settings: Settings) -> Estimate:
    """As the latest runs with these settings took, or else in proportion to similar ones."""
    if not (trainer := detectors().get(detector)):
        return Estimate(None, False)
    usual = trainer.estimate_seconds(settings)
    runs = Run.objects.filter(
        study__kind=StudyKind.TRAINED,
        study__detector=detector,
        study__preset__in=trainer.presets,
        training_job__state=JobState.SUCCEEDED,
        training_job__attempt=1,
    )
    latest = runs.order_by("-pk").values_list(
        "study__preset", "study__settings", "training_job__started_at", "training_job__finished_at"
    )
    same, similar = [], []
    for preset, stored, start, end in latest[:RUNS_LOOKED_AT]:
        if not (start and end):
            continue
        own, seconds = {**trainer.presets[preset].settings, **stored}, (end - start).total_seconds()
        if own == settings:
            same.append(seconds)
        elif usual and (theirs := trainer.estimate_seconds(own)):
            similar += [seconds * usual / theirs] * (
                max(usual / theirs, theirs / usual) <= LARGEST_RATIO
            )
    if known := same or similar:
        return Estimate(median(known[:RUNS_TO_ESTIMATE_FROM]), True)
    return Estimate(usual, False)


def training_devices(detector: str) -> list[str]:
    """What the training workers that are listening would train on, as far as they have said."""
    reports = listening_workers().filter(queue=Queue.TRAINING).values_list("devices", flat=True)
    return sorted({device for each in reports if (device := each.get(detector))})
