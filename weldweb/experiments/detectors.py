"""Joins a study's detector, from the registry, to the site's storage and queues."""

from dataclasses import replace

from pipeline.detect import Finder, Monitor, detector_named
from weldweb.experiments.models import Run, Study
from weldweb.experiments.weights import local_weights
from weldweb.jobs.kinds import JobKind
from weldweb.jobs.models import Queue

MOST_SHORT_RUNS = 3


def finder_of(run: Run, monitor: Monitor) -> Finder:
    with local_weights(run) as weights:
        return detector_named(run.study.detector).open_finder(weights, run.settings, monitor)


def in_its_queue(kind: JobKind, study: Study, run_count: int) -> JobKind:
    """A few short runs don't wait behind training. More would crowd out the short jobs."""
    is_short = detector_named(study.detector).is_short(study.full_settings)
    return replace(kind, queue=Queue.SHORT) if is_short and run_count <= MOST_SHORT_RUNS else kind
