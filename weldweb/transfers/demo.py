"""The demo project, made of simulated films."""

import io
from pathlib import PurePosixPath

from django.db import transaction

from annotations.films.editing import update_film
from annotations.labels.saving import save_labels, stored_box
from annotations.models import LabelRevision, Project
from annotations.projects.managing import create_project
from annotations.splits.groups import regroup
from annotations.transfer.importing.pictures import PictureImporter
from pipeline.films import FoundPolarity
from pipeline.formats import SourceFile
from pipeline.pictures import encode_png
from pipeline.simulate import simulate_film
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind
from weldweb.jobs.queueing import enqueue

NAME = "Demo (simulated)"
DESCRIPTION = "Simulated films, labelled by the simulator. The last few are left for you to read."
LABELLED_FILMS = 40
UNREAD_FILMS = 4


@transaction.atomic
def ensure_demo_project() -> None:
    if not Project.objects.filter(simulated=True).exists():
        enqueue(make_demo_films, create_project(NAME, description=DESCRIPTION, simulated=True))


@job_kind("demo")
def make_demo_films(context: JobContext) -> None:
    total = LABELLED_FILMS + UNREAD_FILMS
    for number in range(1, total + 1):
        context.steady_progress((number - 1) / total, f"Simulating film {number} of {total}")
        add_simulated_film(context.job.project, number, labelled=number <= LABELLED_FILMS)
    regroup(context.job.project)


def add_simulated_film(project: Project, seed: int, *, labelled: bool, **shape: int) -> None:
    simulated = simulate_film(seed, **shape)
    png = encode_png(simulated.pixels)
    file = SourceFile(PurePosixPath(f"simulated-{seed:02}.png"), len(png), lambda: io.BytesIO(png))
    (frame,) = PictureImporter(project).add(file, FoundPolarity("film", "simulator", sure=True))
    film = frame.result.film
    assert film is not None, frame.result.note
    update_film(
        film,
        simulated=True,
        weld=f"SIM-{seed:02}",
        mm_per_px=simulated.mm_per_px,
        scale_source="simulator",
    )
    if labelled and not film.revision:
        class_ids = dict(project.classes.values_list("polarity", "pk"))
        boxes = [
            stored_box(f"flaw-{number}", class_ids[flaw.polarity], flaw.box)
            for number, flaw in enumerate(simulated.flaws, start=1)
        ]
        source = LabelRevision.Source.SIMULATOR
        save_labels(film, base_revision=0, boxes=boxes, is_read=True, author_id=None, source=source)
