"""Prepares a study's pictures, and measures its labels in them while they are at hand."""

from typing import Any

from weldweb.experiments.contrast import contrast_table, measure_defects, stage_pictures
from weldweb.experiments.models import Study
from weldweb.experiments.recipes import NamedRecipe
from weldweb.experiments.sharing import refuse_seen_by_start
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind


@job_kind("preprocess")
def preprocess_study(context: JobContext) -> None:
    study = Study.objects.get(job=context.job)
    refuse_seen_by_start(study, study.snapshot, lambda _, doing: context.progress(0, doing))
    recipes = dict.fromkeys(NamedRecipe(run.recipe, run.frozen_recipe) for run in study.runs.all())
    pictures = {title: recipe for recipe, (_, title) in stage_pictures(list(recipes)).items()}
    polarities = study.snapshot.label_polarities
    entries = list(study.snapshot.films.select_related("film", "revision"))
    measured: list[dict[str, Any]] = []
    for done, entry in enumerate(entries):
        message = f"Preprocessing film {done + 1} of {len(entries)}"
        context.steady_progress(done / len(entries), message)
        measured += measure_defects(entry.film, entry, entry.revision.boxes, polarities, pictures)
    study.contrast = contrast_table({title: title for title in pictures}, measured)
    study.save(update_fields=["contrast"])
