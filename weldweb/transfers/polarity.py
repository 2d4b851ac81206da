"""Corrects the polarity of all the films of an import."""

from typing import Literal

from django.db.models import QuerySet

from annotations.class_polarity import measure_class_polarities
from annotations.films import check_flip, set_polarity
from annotations.importing import Outcome
from annotations.models import Film
from pipeline.films import Polarity
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.models import Job
from weldweb.jobs.queueing import enqueue
from weldweb.transfers.models import Import


def _to_flip(batch: Import, polarity: Polarity) -> QuerySet[Film]:
    stored = batch.items.filter(outcome=Outcome.STORED).values("film")
    return Film.objects.filter(pk__in=stored).exclude(polarity=polarity)


def start_flip(
    batch: Import, polarity: Polarity, labels: Literal["keep", "swap"] | None, author_id: int | None
) -> Job:
    if _to_flip(batch, polarity).filter(label_count__gt=0).exists():
        check_flip(batch.project, labels)
    arguments = {"batch": batch.pk, "polarity": polarity, "labels": labels, "author_id": author_id}
    return enqueue(run_flip, batch.project, after=None, **arguments)


@job_kind("flip")
def run_flip(context: JobContext) -> None:
    arguments = context.job.arguments
    films = list(_to_flip(Import.objects.get(pk=arguments["batch"]), arguments["polarity"]))
    for done, film in enumerate(films):
        context.steady_progress(done / len(films), f"Flipping film {done + 1} of {len(films)}")
        set_polarity(film, arguments["polarity"], arguments["labels"], arguments["author_id"])
    # What was measured in the wrong polarity came out the wrong way round.
    if arguments["labels"] == "keep":
        measure_class_polarities(context.job.project, again=True)
