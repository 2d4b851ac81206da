"""Predictions of models that were trained elsewhere."""

from django.db import transaction

from annotations.locks import lock_project
from annotations.models import Snapshot, Split
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from pipeline.formats.coco import CocoCategory, CocoImage
from pipeline.formats.coco_results import Truth, pair_with_truth, read_results
from pipeline.formats.exported import distinct_stems
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import OUTSIDE, Run
from weldweb.experiments.training import store_predictions
from weldweb.jobs.queueing import enqueue


def add_outside_model(
    snapshot: Snapshot, name: str, file: SourceFile, author_id: int | None
) -> Run:
    """Ids and names are those of the snapshot's COCO export.

    Test films are always scored, and another split only if the file has something for it.
    """
    entries = list(snapshot.films.all())
    stems = distinct_stems(entry.name for entry in entries)
    exported = Truth(
        images=[CocoImage(id=id, file_name=f"{stem}.png") for id, stem in enumerate(stems, 1)],
        categories=[CocoCategory(id=id, name=n) for id, n in enumerate(snapshot.class_names, 1)],
        annotations=[],
    )
    films = pair_with_truth(exported, read_results(file), "the snapshot")
    found = {entry: film.detections for entry, film in zip(entries, films, strict=True)}
    splits = {Split.TEST.value} | {entry.split for entry in entries if found[entry]}
    scored = [entry for entry in entries if entry.split in splits]
    with transaction.atomic():
        lock_project(snapshot.project)
        if snapshot.studies.filter(preset=OUTSIDE, runs__recipe=name).exists():
            raise InputError(f"This snapshot has an outside model called {name!r} already.")
        job = enqueue(evaluate_run, snapshot.project)
        study = snapshot.studies.create(
            project=snapshot.project, preset=OUTSIDE, job=job, author_id=author_id
        )
        run = study.runs.create(
            recipe=name, recipe_parameters={}, seed=0, training_job=job, evaluation_job=job
        )
        job.arguments = {"run": run.pk, "snapshot": snapshot.pk}
        job.save(update_fields=["arguments"])
        store_predictions(run, scored, [found[entry] for entry in scored])
    return run
