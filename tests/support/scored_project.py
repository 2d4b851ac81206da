"""Fills an installation with studies whose figures are known, without training. Run as a script."""

import django
from django.core.management import call_command

django.setup()

from annotations.projects import create_project  # noqa: E402
from tests.support.films import noise_png  # noqa: E402
from tests.support.site import box, import_files, perfect, save, score_as_if_trained  # noqa: E402
from weldweb.experiments.studies import start_study  # noqa: E402

SPLITS = ["train"] * 2 + ["val"] + ["test"] * 3

call_command("migrate", verbosity=0)
project = create_project("Scored")
rows = "".join(f"{n}.png,W{n},{split}\n" for n, split in enumerate(SPLITS))
files = {f"{n}.png": noise_png(n) for n in range(len(SPLITS))}
import_files(project, files | {"welds.csv": f"file,weld,split\n{rows}"})
for film in project.films.all():
    save(film, [box(film, "black"), box(film, "white", 60, class_index=1)])
start_study(project, preset="smoke", recipes=["raw", "typical"], seeds=2)
start_study(project, preset="smoke", recipes=["raw"], seeds=1, folds=2)
# Raw finds only the black defects.
score_as_if_trained(lambda run, entry: perfect(entry)[: 1 + (run.recipe == "typical")])
