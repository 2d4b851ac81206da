"""Runs the promoted model on a project's films, or without one, the starter."""

import hashlib
from collections.abc import Callable, Sequence

from annotations.films.pictures import picture_key
from annotations.models import Film
from pipeline.boxes import Box, Detection
from pipeline.detect.indications import KINDS
from pipeline.metrics import one_class_each
from weldweb.assistance import starter
from weldweb.assistance.model_in_use import model_of
from weldweb.assistance.models import Promotion, Search
from weldweb.experiments.training import failing_plainly
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import ACTIVE_STATES, Job
from weldweb.jobs.queueing import enqueue

# Below this, thousands of specks of grain would outweigh the real doubts.
LEAST_DOUBTED_SCORE = 0.05


def searched_picture(film: Film, promotion: Promotion | None) -> str:
    if promotion:
        model = model_of(promotion)
        scale = f" {film.mm_per_px}" if model.resamples or model.recipe.uses_scale else ""
        seen = f"{film.region if model.bead_crop else None}{scale}"
    else:
        seen = f"{film.region} {film.mm_per_px} {starter.VERSION}"
    return hashlib.sha256(f"{picture_key(film)} {seen}".encode()).hexdigest()[:32]


def search_of(film: Film, promotion: Promotion | None) -> Search | None:
    """The first, should two jobs have made one each."""
    picture = searched_picture(film, promotion)
    return film.searches.filter(promotion=promotion, picture=picture).first()


def request_search(films: Sequence[Film], promotion: Promotion | None) -> Job:
    """Joins the job that is already at these very films, if there is one."""
    arguments = {"films": [film.pk for film in films], "promotion": promotion and promotion.pk}
    project = films[0].project
    active = project.jobs.filter(kind=search_films.name, state__in=ACTIVE_STATES)
    for job in active.filter(cancel_requested=False):
        if job.arguments == arguments:
            return job
    return enqueue(search_films, project, after=None, **arguments)


@job_kind("search")
def search_films(context: JobContext) -> None:
    arguments = context.job.arguments
    films = Film.objects.in_bulk(arguments["films"]).values()
    search(list(films), Promotion.objects.filter(pk=arguments["promotion"]).first(), context)


def search(films: Sequence[Film], promotion: Promotion | None, context: JobContext) -> None:
    """Passes over films that are searched already, and stores the others' results as it goes."""
    context.progress(0, "Looking for films to search")
    waiting = [film for film in context.stoppable(films) if search_of(film, promotion) is None]
    if not waiting:
        return
    find = _finder(promotion, context) if promotion else starter.open_starter()
    for done, film in enumerate(waiting):
        context.steady_progress(done / len(waiting), f"Searching film {done + 1} of {len(waiting)}")
        found = _search(film, promotion, find(film))
        with context.writing_results():
            found.save()


def _finder(promotion: Promotion, context: JobContext) -> Callable[[Film], list[Detection]]:
    model = model_of(promotion)
    with failing_plainly():
        find = model.open(context)

    def detections_on(film: Film) -> list[Detection]:
        region = film.weld_region if model.bead_crop else None
        every = find(model.picture_of(film), region, film.mm_per_px)
        found = [each for each in every if promotion.class_ids[each.class_index] is not None]
        # As when the threshold was chosen, a defect that is called by two classes counts once.
        return one_class_each(found, [0] * len(found))

    return detections_on


def _search(film: Film, promotion: Promotion | None, found: Sequence[Detection]) -> Search:
    least_score = min(promotion.threshold, promotion.labelling_threshold) if promotion else 0
    whole = Box(0, 0, film.width, film.height)
    rows = [
        [*inside, class_index, score]
        for box, class_index, score in sorted(found, key=lambda each: -each.score)
        if score >= least_score and (inside := box.clipped(whole))
    ]
    return Search(
        film=film,
        promotion=promotion,
        picture=searched_picture(film, promotion),
        rows=rows,
        kinds=[] if promotion else list(KINDS),
        doubt=sum(min(d.score, 1 - d.score) for d in found if d.score >= LEAST_DOUBTED_SCORE),
        indication_count=sum(row[-1] >= promotion.threshold for row in rows) if promotion else 0,
        top_score=max((each.score for each in found), default=0),
    )
