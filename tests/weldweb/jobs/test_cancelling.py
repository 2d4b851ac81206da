"""Cancel takes effect in each loop that grows with the input, and not only in the main one."""

import pytest

from pipeline.metrics import ScoredFilm
from pipeline.preprocess import RECIPES, Stages
from tests.support.films import noise_png
from tests.support.site import box, import_files, perfect, run_jobs, save, score_as_if_trained
from weldweb.assistance import searching
from weldweb.assistance.active_learning import start_ranking
from weldweb.experiments.preprocessing import request_pictures
from weldweb.experiments.studies import start_study
from weldweb.jobs import context
from weldweb.jobs.models import Job
from weldweb.jobs.queueing import cancel
from weldweb.transfers import exports


@pytest.fixture
def films(project):
    listed = "".join(f"{n}.png,W{n},train\n" for n in range(4))
    files = {f"{n}.png": noise_png(n) for n in range(4)}
    import_files(project, files | {"welds.csv": f"file,weld,split\n{listed}"})
    return list(project.films.all())


@pytest.fixture
def cancel_in(monkeypatch):
    """Cancels the running job from within a step of it. Gives the list of that step's calls."""
    monkeypatch.setattr(context, "REPORT_EVERY_SECONDS", 0)

    def cancel_in(owner, name, when=lambda *_: True):
        step, calls = getattr(owner, name), []

        def cancelling(*arguments):
            if when(*arguments):
                calls.append(arguments)
                cancel(Job.objects.filter(state="running"))
            return step(*arguments)

        monkeypatch.setattr(owner, name, cancelling)
        return calls

    return cancel_in


def ended(job):
    run_jobs()
    job.refresh_from_db()
    return job.state


def test_between_a_films_recipes(film, cancel_in):
    calls = cancel_in(Stages, "apply")
    job = request_pictures(film, [RECIPES["raw"], RECIPES["typical"]])
    assert (ended(job), len(calls)) == ("cancelled", 1)


def test_while_looking_for_films_to_search(project, films, cancel_in):
    calls = cancel_in(searching, "search_of")
    assert (ended(start_ranking(project)), len(calls)) == ("cancelled", 1)


def test_while_reading_predictions(project, films, cancel_in):
    for film in films:
        save(film, [box(film)])
    run = start_study(project, preset="smoke", recipes=["raw"], seeds=1).runs.get()
    calls = cancel_in(ScoredFilm, "ignoring")
    score_as_if_trained(lambda _, entry: perfect(entry))
    assert (ended(run.evaluation_job), len(calls), run.evaluations.count()) == ("cancelled", 1, 0)


def test_while_writing_label_files(project, films, cancel_in):
    for film in films:
        save(film, [box(film)])
    calls = cancel_in(
        exports.zipfile.ZipFile, "writestr", lambda _, name, __: name.endswith(".xml")
    )
    assert (ended(exports.start_export(project, "voc").job), len(calls)) == ("cancelled", 1)
