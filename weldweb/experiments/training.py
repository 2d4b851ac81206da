import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotations.labels import ignored_in, labels_of
from annotations.models import SnapshotFilm, Split
from annotations.storage import local_path
from pipeline import detect
from pipeline.boxes import Detection
from weldweb import __version__
from weldweb.experiments.detectors import DETECTORS
from weldweb.experiments.models import Prediction, Run
from weldweb.experiments.preprocessing import cached_name, fill_cache
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import Queue
from weldweb.jobs.running import JobFailedError


class RunMonitor:
    """Passes what the training process reports on to the job and the run."""

    def __init__(self, context: JobContext, run: Run) -> None:
        self._context = context
        self._run = run
        self._epochs: list[dict[str, object]] = []

    def progress(self, fraction: float, message: str, seconds_left: float | None) -> None:
        self._context.progress(fraction, message, seconds_left)

    def log(self, line: str) -> None:
        self._context.log(line)

    def epoch(self, record: detect.EpochRecord) -> None:
        self._epochs.append(asdict(record))
        self._run.epochs = self._epochs
        with self._context.writing_results():
            self._run.save(update_fields=["epochs"])


@contextmanager
def failing_plainly() -> Iterator[None]:
    try:
        yield
    except detect.TrainingError as error:
        raise JobFailedError(str(error)) from error


def split_in(run: Run, entry: SnapshotFilm) -> str:
    """A fold trains on every weld that it doesn't hold out, and has no validation films."""
    if run.fold is None:
        return entry.split
    return Split.TEST if entry.group in run.study.folds[run.fold] else Split.TRAIN


@job_kind("train", Queue.TRAINING)
def train_run(context: JobContext) -> None:
    run = Run.objects.get(training_job=context.job)
    snapshot = run.study.snapshot
    entries = list(snapshot.films.select_related("film", "revision"))
    pictures = dict(zip(entries, pictures_for(run, entries, context), strict=True))
    searched = [e for e in entries if run.fold is None or split_in(run, e) == Split.TEST]

    def labelled(split: Split) -> list[detect.LabelledPicture]:
        return [
            detect.LabelledPicture(
                pictures[entry],
                tuple(labels_of(entry.revision.boxes, snapshot.class_ids)),
                tuple(ignored_in(entry.revision.boxes)),
            )
            for entry in entries
            if split_in(run, entry) == split
        ]

    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR, prefix="training-") as work_dir:
        request = detect.TrainingRequest(
            class_names=snapshot.class_names,
            train=labelled(Split.TRAIN),
            val=labelled(Split.VAL),
            predict=[pictures[entry] for entry in searched],
            preset=run.study.preset,
            seed=run.seed,
            work_dir=Path(work_dir),
        )
        with failing_plainly():
            result = DETECTORS[run.study.detector].train(request, RunMonitor(context, run))
        name = f"weights/run-{run.pk}-{context.job.attempt}"
        # Beside the weights lies what was made from them, which spares making it again.
        for path in result.weights.parent.glob(f"{result.weights.stem}.*"):
            with path.open("rb") as stream:
                default_storage.save(name + path.suffix, File(stream))
        run.weights = name + result.weights.suffix
        run.weights_sha256 = hashlib.sha256(result.weights.read_bytes()).hexdigest()
    run.settings, run.train_seconds = result.settings, result.train_seconds
    run.versions = {"weldweb": __version__, **result.versions}
    with context.writing_results():
        run.save()
        store_predictions(run, searched, result.detections)


def pictures_for(
    run: Run, entries: Iterable[SnapshotFilm], context: JobContext
) -> Iterator[detect.Picture]:
    for entry in entries:
        context.progress(0, "Gathering the pictures")
        fill_cache(entry.film, [run.frozen_recipe], as_in=entry)
        path = local_path(cached_name(entry.film, run.frozen_recipe, entry))
        yield detect.Picture(path, entry.weld_region if run.study.bead_crop else None)


def store_predictions(
    run: Run, entries: Sequence[SnapshotFilm], found: Iterable[Iterable[Detection]]
) -> None:
    run.predictions.filter(entry__snapshot__in={entry.snapshot_id for entry in entries}).delete()
    predictions = [
        Prediction(run=run, entry=entry, rows=[[*box, *rest] for box, *rest in detections])
        for entry, detections in zip(entries, found, strict=True)
    ]
    Prediction.objects.bulk_create(predictions, batch_size=100)
