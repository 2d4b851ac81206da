"""Fills an installation with studies whose figures are known, without training. Run as a script."""

import django
from django.core.management import call_command

django.setup()

from annotations.films.editing import set_polarity  # noqa: E402
from annotations.projects.classes import add_class  # noqa: E402
from annotations.projects.managing import create_project  # noqa: E402
from annotations.splits.snapshots import take_snapshot  # noqa: E402
from tests.support.scores import (  # noqa: E402
    import_six_welds,
    rescore_as_if_searched,
    typical_finds_both,
)
from tests.support.site import box, perfect, save, score_as_if_trained  # noqa: E402
from weldweb.experiments.rescoring import start_rescoring  # noqa: E402
from weldweb.experiments.studies import start_study  # noqa: E402

call_command("migrate", verbosity=0)
project = create_project("Scored")
import_six_welds(project)
start_study(project, preset="smoke", recipes=["raw", "typical"], seeds=2)
start_study(project, preset="smoke", recipes=["raw"], seeds=1, folds=2)
score_as_if_trained(typical_finds_both)

# Study 3 is of residual alone, and its scores are all under 0.25. On snapshot 2 it finds one label
# of two. Then the films are flipped and labelled anew, and on snapshot 3 it finds two of three.
project = create_project("Rescored")
import_six_welds(project)
study = start_study(project, preset="smoke", recipes=["residual"])
score_as_if_trained(lambda run, entry: perfect(entry, 0.11)[:1])
study.runs.update(weights="weights/none.pt")
add_class(project, name="crack", polarity="black")
for film in project.films.all():
    set_polarity(film, "inverted", "keep", None)
    save(film, [box(film, "black"), box(film, "white", 60, 1), box(film, "crack", 110, 2)])
newer = take_snapshot(project)
start_rescoring(study, newer)
rescore_as_if_searched(newer, lambda run, entry: perfect(entry, 0.21)[:2])
