"""Starting and cancelling studies."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db import transaction

from annotations.models import Project, Snapshot
from annotations.snapshots import take_snapshot
from pipeline.detect import PRESETS
from pipeline.errors import InputError
from weldweb.experiments.evaluation import evaluate_run
from weldweb.experiments.models import Run, Study
from weldweb.experiments.preprocessing import preprocess_study
from weldweb.experiments.recipes import find_recipe
from weldweb.experiments.training import train_run
from weldweb.jobs.models import Job
from weldweb.jobs.queueing import cancel, enqueue

MAX_SEEDS = 20


@transaction.atomic
def start_study(
    project: Project,
    *,
    preset: str,
    recipes: Sequence[str],
    seeds: int,
    bead_crop: bool = False,
    snapshot: Snapshot | None = None,
    author_id: int | None = None,
) -> Study:
    """Takes a snapshot unless it is given one. Seeds count from 0."""
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    if not 1 <= seeds <= MAX_SEEDS:
        raise InputError(f"Use 1 to {MAX_SEEDS} seeds.")
    found = [find_recipe(project, name) for name in recipes]
    if not (named := {recipe.name: recipe.parameters for recipe in found}):
        raise InputError("Choose at least one recipe.")
    study = project.studies.create(
        snapshot=snapshot or take_snapshot(project),
        preset=preset,
        bead_crop=bead_crop or PRESETS[preset].resize_region,
        author_id=author_id,
        job=enqueue(preprocess_study, project),
    )
    # Seed by seed, so that a first comparison of all recipes comes early.
    for seed in range(seeds):
        for name, recipe in named.items():
            training_job = enqueue(train_run, project, after=study.job)
            study.runs.create(
                recipe=name,
                recipe_parameters=asdict(recipe),
                seed=seed,
                training_job=training_job,
                evaluation_job=enqueue(evaluate_run, project, after=training_job),
            )
    return study


def cancel_runs(runs: Iterable[Run]) -> None:
    ids = [id for run in runs for id in (run.training_job_id, run.evaluation_job_id)]
    cancel(Job.objects.filter(pk__in=ids))


def cancel_study(study: Study) -> None:
    cancel_runs(study.runs.all())
    cancel(Job.objects.filter(pk=study.job_id))
