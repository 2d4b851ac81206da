"""Predictions of models that were trained elsewhere."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotations.models import Film, Snapshot, SnapshotFilm, Split
from annotations.storage.transaction_locks import lock_project
from pipeline.boxes import Box, Detection
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from pipeline.formats.coco import CocoCategory, CocoImage
from pipeline.formats.coco_results import Truth, pair_with_truth, read_results
from pipeline.formats.exported import distinct_stems
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import Run, StudyKind
from weldweb.experiments.training import store_predictions
from weldweb.jobs.models import Job, JobState
from weldweb.jobs.queueing import enqueue

Found = Mapping[SnapshotFilm, Sequence[Detection]]

BOX_FORMAT = "A bbox is [x, y, width, height], in the pixels of the exported film."
LEAST_OVERRUNS_TO_TELL_CORNERS = 3


def _refuse_mistakes(found: Found) -> None:
    """A slip in writing the file would be scored as the model's failure."""
    if not any(found.values()):
        raise InputError("The file has no predictions.")
    if not any(own for entry, own in found.items() if entry.split == Split.TEST):
        raise InputError(
            "The file has no prediction on a test film, so the model would score 0. "
            "Run it on the films of every split, and put the results in one file."
        )
    for entry, own in found.items():
        film = entry.film
        for box, _, score in own:
            if not 0 <= score <= 1:
                raise InputError(f"{entry.name} has a score of {score:g}. Scores go from 0 to 1.")
            # A detector may clip a box to the very edge, which is still on the film.
            if box.x > film.width or box.y > film.height or box.right < 0 or box.bottom < 0:
                raise InputError(
                    f"The box [{', '.join(f'{side:g}' for side in box)}] lies outside "
                    f"{entry.name}, which is {film.width} × {film.height} px. {BOX_FORMAT}"
                )
    _refuse_other_box_formats([(d.box, entry.film) for entry, own in found.items() for d in own])


def _refuse_other_box_formats(boxes: Sequence[tuple[Box, Film]]) -> None:
    if all(max(box) <= 1 for box, _ in boxes):
        raise InputError(f"The boxes seem to be fractions of the film's size. {BOX_FORMAT}")
    fit_as_corners = all(
        box.x <= box.width <= film.width and box.y <= box.height <= film.height
        for box, film in boxes
    )
    overrun = sum(box.right > film.width or box.bottom > film.height for box, film in boxes)
    if fit_as_corners and overrun >= LEAST_OVERRUNS_TO_TELL_CORNERS:
        raise InputError(f"The boxes seem to be given by two corners. {BOX_FORMAT}")


def add_outside_model(
    snapshot: Snapshot, name: str, file: SourceFile, author_id: int | None
) -> Run:
    """Ids and names are those of the snapshot's COCO export.

    A split is scored if the file has something for it, as it must for the test films.
    """
    entries = list(snapshot.films.select_related("film"))
    stems = distinct_stems(entry.name for entry in entries)
    exported = Truth(
        images=[CocoImage(id=id, file_name=f"{stem}.png") for id, stem in enumerate(stems, 1)],
        categories=[CocoCategory(id=id, name=n) for id, n in enumerate(snapshot.class_names, 1)],
    )
    films = pair_with_truth(exported, read_results(file), "the snapshot")
    found = {entry: film.detections for entry, film in zip(entries, films, strict=True)}
    _refuse_mistakes(found)
    splits = {entry.split for entry in entries if found[entry]}
    scored = [entry for entry in entries if entry.split in splits]
    with transaction.atomic():
        lock_project(snapshot.project)
        if snapshot.studies.filter(kind=StudyKind.OUTSIDE, model_name=name).exists():
            raise InputError(f"This snapshot has an outside model called {name!r} already.")
        job = enqueue(evaluate_run, snapshot.project)
        study = snapshot.studies.create(
            project=snapshot.project,
            kind=StudyKind.OUTSIDE,
            model_name=name,
            job=job,
            author_id=author_id,
        )
        run = study.runs.create(recipe_parameters={}, seed=0, training_job=job, evaluation_job=job)
        job.arguments = {"run": run.pk, "snapshot": snapshot.pk}
        job.save(update_fields=["arguments"])
        store_predictions(run, scored, [found[entry] for entry in scored])
    return run


@transaction.atomic
def withdraw_outside_model(run: Run) -> None:
    """Trained runs stay, since dropping the unlucky ones would flatter their recipe."""
    study = run.study
    if not study.is_outside:
        raise InputError("Only an outside model can be withdrawn.")
    # Held, so that no worker claims it meanwhile.
    jobs = Job.objects.select_for_update().filter(pk__in=[study.job_id, run.evaluation_job_id])
    if any(job.state == JobState.RUNNING for job in jobs):
        raise InputError("The model is being scored. Withdraw it when that has finished.")
    if study.kind == StudyKind.LIBRARY and run.predictions.exists():
        raise InputError(
            "A library model's row can't be withdrawn once it has searched the films, since "
            "keeping only the best of many tries would flatter it."
        )
    study.runs.all().delete()
    study.delete()
    for job_id in (run.evaluation_job_id, study.job_id):
        Job.objects.filter(pk=job_id).delete()
