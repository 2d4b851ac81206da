"""Scores a model of the library on a snapshot's validation and test films."""

import time
from statistics import fmean

from django.db import transaction

from annotations.models import Film, FilmSettings, Snapshot, Split
from annotations.storage.transaction_locks import lock_project
from pipeline.detect.onnx.record import as_in_file
from pipeline.detect.views import Pixels
from pipeline.errors import InputError
from pipeline.metrics.roll_up import in_other_classes
from pipeline.preprocess import Recipe
from pipeline.text import fold
from weldweb import __version__
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import Run, Study, StudyKind
from weldweb.experiments.preprocessing import cached_picture
from weldweb.experiments.studies import resume_runs
from weldweb.experiments.training import store_predictions
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.queueing import enqueue
from weldweb.library.classes import class_mapping
from weldweb.library.files import memory_of, open_model
from weldweb.library.models import LibraryModel, SeenPolarity
from weldweb.library.seen_films import refuse_seen_films

CHECKING_SHARE = 0.1


def start_scoring(model: LibraryModel, snapshot: Snapshot, author_id: int | None) -> Run:
    """With the project's mapping of classes. Asked again, it gives or resumes the same run."""
    project = snapshot.project
    mapping = _mapping_onto(snapshot, model)
    if all(index is None for index in mapping):
        raise InputError(
            f"None of the classes of {model.name} ({_listed(model.class_names)}) is mapped onto "
            f"one of snapshot {snapshot.number} ({_listed(snapshot.class_names)}). Map them first."
        )
    refuse_seen_films(memory_of(model), model.name, snapshot)
    with transaction.atomic():
        lock_project(project)
        for study in snapshot.studies.filter(library_model=model):
            if study.class_mapping == mapping:
                resume_runs(study.runs.all())
                return study.runs.get()
        search = enqueue(search_with_model, project)
        scoring = enqueue(evaluate_run, project, after=search)
        study = snapshot.studies.create(
            project=project,
            kind=StudyKind.LIBRARY,
            library_model=model,
            model_name=model.name,
            class_mapping=mapping,
            bead_crop=model.bead_crop,
            job=search,
            author_id=author_id,
        )
        run = study.runs.create(
            recipe_parameters={}, seed=0, training_job=search, evaluation_job=scoring
        )
        scoring.arguments = {"run": run.pk, "snapshot": snapshot.pk}
        scoring.save(update_fields=["arguments"])
    return run


def _mapping_onto(snapshot: Snapshot, model: LibraryModel) -> list[int | None]:
    """Until someone has mapped them, the model's classes find merged ones by name too."""
    mapping = [snapshot.class_indexes.get(id or 0) for id in class_mapping(model, snapshot.project)]
    if model.mappings.filter(project=snapshot.project).exists():
        return mapping
    merged = {fold(c["name"]): snapshot.class_indexes[c["id"]] for c in snapshot.merged_classes}
    return [merged.get(fold(name), at) for name, at in zip(model.class_names, mapping, strict=True)]


def _listed(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)


def mapping_by_name(study: Study) -> list[tuple[str, str | None]]:
    """Each class of the study's library model, and the snapshot's class that it was scored as."""
    theirs = study.library_model.class_names if study.library_model else []
    ours = dict(enumerate(study.snapshot.class_names))
    return [(name, ours.get(at)) for name, at in zip(theirs, study.class_mapping, strict=True)]


def picture_for(model: LibraryModel, film: Film, as_in: FilmSettings | None = None) -> Pixels:
    picture = cached_picture(film, Recipe(**model.recipe), as_in)
    if model.polarity == SeenPolarity.AS_IN_FILE:
        return as_in_file(picture, (as_in or film).polarity)
    return picture


@job_kind("score model")
def search_with_model(context: JobContext) -> None:
    run = Run.objects.get(training_job=context.job)
    study, listed = run.study, run.study.library_model
    assert listed

    def checking(share: float, message: str) -> None:
        context.progress(share * CHECKING_SHARE, message)

    refuse_seen_films(memory_of(listed), study.model_name, study.snapshot, progress=checking)
    model, found, seconds = open_model(listed), [], []
    indexes = {old: new for old, new in enumerate(study.class_mapping) if new is not None}
    entries = list(study.snapshot.films.exclude(split=Split.TRAIN).select_related("film"))
    for done, entry in enumerate(entries):
        share = CHECKING_SHARE + (1 - CHECKING_SHARE) * done / len(entries)
        context.steady_progress(share, f"Searching film {done + 1} of {len(entries)}")
        picture = picture_for(listed, entry.film, entry)
        started = time.monotonic()
        detections = model.find(picture, run.region_of(entry), entry.mm_per_px)
        seconds.append(time.monotonic() - started)
        found.append(in_other_classes(detections, indexes))
    run.settings = {"seconds_per_film": fmean(seconds) if seconds else None}
    run.versions = {"weldweb": __version__}
    with context.writing_results():
        run.save(update_fields=["settings", "versions"])
        store_predictions(run, entries, found)
