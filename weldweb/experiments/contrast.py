"""The contrast of labelled defects in each recipe's picture: the ship weld paper's Table 2."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from django.db import transaction
from numpy.typing import NDArray

from annotations.labels.saving import box_of, defects_in, read_revisions
from annotations.models import (
    ClassPolarity,
    Film,
    FilmSettings,
    Project,
    Snapshot,
    SnapshotFilm,
    StoredBox,
)
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.metrics import COLOURS, Contrast, looks_dark, measure_contrast, profile_across
from pipeline.preprocess import RECIPES, Recipe
from weldweb.experiments import preprocessing
from weldweb.experiments.models import ContrastSurvey, DefectContrast, LabelContrasts
from weldweb.experiments.recipes import NamedRecipe, find_picture, find_recipe
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES
from weldweb.jobs.queueing import enqueue

LEVELS = (1, 2, 3)


def is_dark_defect(polarity: str, raw: NDArray[Any], box: Box) -> bool:
    """A class's polarity holds for all its defects. Without one, the film tells."""
    if polarity == ClassPolarity.UNKNOWN:
        return looks_dark(raw, box) is not False
    return polarity == ClassPolarity.BLACK


def measure_defect(film: Film, box: Box, polarity: str, names: Sequence[str]) -> dict[str, Any]:
    """One box in each of the pictures that is ready."""
    raw = preprocessing.windowed_film(film)
    is_dark = is_dark_defect(polarity, raw, box)
    on_film = measure_contrast(raw, box, is_dark)
    measures = []
    for name in names:
        recipe = find_picture(film.project, name)
        if preprocessing.is_cached(film, recipe):
            channel = recipe.channel_for(is_dark)
            pixels = preprocessing.picture_layer(film, recipe)[..., channel]
            contrast = measure_contrast(pixels, box, is_dark)
            measures.append(
                {"picture": name, "channel": channel + 1, **_figures(contrast, on_film)}
                | {"profile": profile_across(pixels, box)._asdict()}
            )
    return {"polarity": "black" if is_dark else "white", "pictures": measures}


def _figures(contrast: Contrast, on_film: Contrast) -> dict[str, Any]:
    return {
        "contrast": contrast.difference,
        "contrast_to_noise": contrast.to_noise,
        "level": contrast.level,
        "weakened": contrast.is_weakened_from(on_film),
        "erased": contrast.is_erased_from(on_film),
    }


def stage_pictures(recipes: Sequence[NamedRecipe]) -> dict[Recipe, tuple[str, str]]:
    """The name and title of each different picture that the recipes pass through."""
    pictures = {RECIPES["raw"]: ("raw", "raw")}
    for recipe in recipes:
        for stage in recipe.stages:
            title = f"{recipe.name}, {stage.title}" if "@" in stage.picture else stage.picture
            pictures.setdefault(stage.parameters, (stage.picture, title))
    return pictures | {recipe.parameters: (recipe.name, recipe.name) for recipe in recipes}


def measure_defects(
    film: Film,
    state: FilmSettings,
    boxes: Sequence[StoredBox],
    polarities: Mapping[Any, str],
    pictures: Mapping[str, Recipe],
) -> Iterator[dict[str, Any]]:
    """Each label in each picture, which is made if it isn't cached."""
    preprocessing.fill_cache(film, [RECIPES["raw"], *pictures.values()], state)
    if not defects_in(boxes):
        return
    raw = preprocessing.cached_picture(film, RECIPES["raw"], state)[..., 0]
    defects = []
    for stored in defects_in(boxes):
        is_dark = is_dark_defect(polarities[stored["class_id"]], raw, box_of(stored))
        defects.append((stored, is_dark, measure_contrast(raw, box_of(stored), is_dark)))
    for name, recipe in pictures.items():
        picture = preprocessing.cached_picture(film, recipe, state)
        for stored, is_dark, on_film in defects:
            channel = picture[..., recipe.channel_for(is_dark)]
            yield _figures(measure_contrast(channel, box_of(stored), is_dark), on_film) | {
                "box": stored,
                "picture": name,
                "polarity": "black" if is_dark else "white",
                "film_contrast": on_film.difference,
                "film_contrast_to_noise": on_film.to_noise,
            }


def measure_label_levels(entry: SnapshotFilm, snapshot: Snapshot) -> None:
    """Records the contrast level on film of each of the entry's labels, once."""
    if not LabelContrasts.objects.filter(entry=entry).exists():
        polarities, raw = snapshot.label_polarities, {"raw": RECIPES["raw"]}
        measured = measure_defects(entry.film, entry, entry.revision.boxes, polarities, raw)
        levels = [each["level"] for each in measured]
        LabelContrasts.objects.get_or_create(entry=entry, defaults={"levels": levels})


@transaction.atomic
def start_survey(project: Project, recipe_names: Sequence[str]) -> ContrastSurvey:
    """Measures the film, and every stage of the recipes. It replaces the project's last survey."""
    if not read_revisions(project).filter(film__label_count__gt=0).exists():
        raise InputError("No film that is marked as read has a label.")
    if project.surveys.filter(job__state__in=ACTIVE_STATES).exists():
        raise InputError("The labels are being measured already.")
    pictures = stage_pictures([find_recipe(project, name) for name in recipe_names])
    return project.surveys.create(
        pictures=[
            {"name": name, "title": title, "parameters": parameters.record}
            for parameters, (name, title) in pictures.items()
        ],
        job=enqueue(survey_contrast, project),
    )


@job_kind("contrast")
def survey_contrast(context: JobContext) -> None:
    survey = ContrastSurvey.objects.get(job=context.job)
    survey.defects.all().delete()
    revisions = list(read_revisions(survey.project).filter(film__label_count__gt=0))
    pictures = {each["name"]: Recipe(**each["parameters"]) for each in survey.pictures}
    polarities = dict(survey.project.classes.values_list("pk", "polarity"))
    for done, revision in enumerate(revisions):
        context.steady_progress(
            done / len(revisions), f"Measuring film {done + 1} of {len(revisions)}"
        )
        film = revision.film
        DefectContrast.objects.bulk_create(
            [
                DefectContrast(survey=survey, film=film, **each)
                for each in measure_defects(film, film, revision.boxes, polarities, pictures)
            ]
        )
    titles = {each["name"]: each["title"] for each in survey.pictures}
    survey.rows = contrast_table(titles, survey.defects.values())
    survey.save(update_fields=["rows"])
    survey.project.surveys.filter(pk__lt=survey.pk).delete()


def contrast_table(titles: Mapping[str, str], measures: Iterable[Any]) -> list[dict[str, Any]]:
    """A row for each polarity and picture. Medians, as a bead cut flat gives a few huge ratios."""
    groups = defaultdict(list)
    for each in measures:
        groups[each["polarity"], each["picture"]].append(each)
    return [
        {
            "picture": picture,
            "title": title,
            "polarity": polarity,
            "levels": [sum(each["level"] == level for each in own) for level in LEVELS],
            "median_contrast": median(each["contrast"] for each in own),
            "median_contrast_to_noise": median(each["contrast_to_noise"] for each in own),
            "weakened_count": sum(each["weakened"] for each in own),
            "erased_count": sum(each["erased"] for each in own),
        }
        for polarity in COLOURS
        for picture, title in titles.items()
        if (own := groups[polarity, picture])
    ]
