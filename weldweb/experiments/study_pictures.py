"""Prepares a study's pictures, and measures its labels in them while they are at hand."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from weldweb.experiments.contrast import LEVELS, measure_defects, stage_pictures
from weldweb.experiments.models import Study
from weldweb.experiments.recipes import NamedRecipe
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind


@job_kind("preprocess")
def preprocess_study(context: JobContext) -> None:
    study = Study.objects.get(job=context.job)
    recipes = dict.fromkeys(NamedRecipe(run.recipe, run.frozen_recipe) for run in study.runs.all())
    pictures = {title: recipe for recipe, (_, title) in stage_pictures(list(recipes)).items()}
    polarities = {each["id"]: each["polarity"] for each in study.snapshot.classes}
    entries = list(study.snapshot.films.select_related("film", "revision"))
    measured = defaultdict(list)
    for done, entry in enumerate(entries):
        message = f"Preprocessing film {done + 1} of {len(entries)}"
        context.steady_progress(done / len(entries), message)
        for each in measure_defects(entry.film, entry, entry.revision.boxes, polarities, pictures):
            measured[each["polarity"], each["picture"]].append(each)
    study.contrast = [
        _row(polarity, title, own)
        for polarity in ("black", "white")
        for title in pictures
        if (own := measured[polarity, title])
    ]
    study.save(update_fields=["contrast"])


def _row(polarity: str, title: str, defects: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "polarity": polarity,
        "title": title,
        "levels": [sum(each["level"] == level for each in defects) for level in LEVELS],
        "mean_contrast_to_noise": fmean(each["contrast_to_noise"] for each in defects),
        "weakened_count": sum(each["weakened"] for each in defects),
    }
