import tempfile
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotations.labels import ignored_in, labels_of
from annotations.models import Snapshot, SnapshotFilm, Split
from annotations.storage import local_path
from pipeline import detect
from pipeline.preprocess import Recipe
from weldweb import __version__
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
        self._run.epochs = []

    def progress(self, fraction: float, message: str, seconds_left: float | None) -> None:
        self._context.progress(fraction, message, seconds_left)

    def log(self, line: str) -> None:
        self._context.log(line)

    def epoch(self, record: detect.EpochRecord) -> None:
        self._run.epochs.append(asdict(record))
        with self._context.writing_results():
            self._run.save(update_fields=["epochs"])


@job_kind("train", Queue.TRAINING)
def train_run(context: JobContext) -> None:
    run = Run.objects.get(training_job=context.job)
    snapshot = run.study.snapshot
    entries = list(snapshot.films.select_related("film", "revision"))
    pictures = []
    for entry in entries:
        context.progress(0, "Gathering the pictures")
        pictures.append(_picture(entry, run.frozen_recipe, run.study.bead_crop))
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR, prefix="training-") as work_dir:
        request = detect.TrainingRequest(
            class_names=snapshot.class_names,
            train=_labelled(snapshot, entries, pictures, Split.TRAIN),
            val=_labelled(snapshot, entries, pictures, Split.VAL),
            predict=pictures,
            preset=run.study.preset,
            seed=run.seed,
            work_dir=Path(work_dir),
        )
        try:
            result = detect.train(request, RunMonitor(context, run))
        except detect.TrainingError as error:
            raise JobFailedError(str(error)) from error
        with result.weights.open("rb") as weights:
            name = f"weights/run-{run.pk}-{context.job.attempt}{result.weights.suffix}"
            run.weights = default_storage.save(name, File(weights))
    run.settings, run.train_seconds = result.settings, result.train_seconds
    run.versions = {"weldweb": __version__, **result.versions}
    predictions = [
        Prediction(run=run, film=entry.film, rows=[[*box, *rest] for box, *rest in detections])
        for entry, detections in zip(entries, result.detections, strict=True)
    ]
    with context.writing_results():
        run.save()
        run.predictions.all().delete()
        Prediction.objects.bulk_create(predictions, batch_size=100)


def _picture(entry: SnapshotFilm, recipe: Recipe, bead_crop: bool) -> detect.Picture:
    fill_cache(entry.film, [recipe], as_in=entry)
    region = entry.weld_region if bead_crop else None
    return detect.Picture(local_path(cached_name(entry.film, recipe, entry)), region)


def _labelled(
    snapshot: Snapshot, entries: list[SnapshotFilm], pictures: list[detect.Picture], split: Split
) -> list[detect.LabelledPicture]:
    return [
        detect.LabelledPicture(
            picture,
            tuple(labels_of(entry.revision.boxes, snapshot.class_ids)),
            tuple(ignored_in(entry.revision.boxes)),
        )
        for entry, picture in zip(entries, pictures, strict=True)
        if entry.split == split
    ]
