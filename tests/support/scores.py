"""Studies whose figures are known, since their predictions are made up in place of training."""

from tests.support.films import noise_png
from tests.support.site import box, import_files, perfect, run_jobs, save
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job

SPLITS = ["train"] * 2 + ["val"] + ["test"] * 3


def import_six_welds(project):
    """Each has a black box at x = 10 and a white one at x = 60, and 0.5 mm pixels."""
    rows = "".join(f"{n}.png,W{n},{split},0.5\n" for n, split in enumerate(SPLITS))
    files = {f"{n}.png": noise_png(n) for n in range(len(SPLITS))}
    import_files(project, files | {"welds.csv": f"file,weld,split,mm_per_px\n{rows}"})
    for film in project.films.all():
        save(film, [box(film, "black"), box(film, "white", 60, class_index=1)])


def typical_finds_both(run, entry):
    """Other recipes find only the black defect."""
    return perfect(entry)[: 1 + (run.recipe == "typical")]


def rescore_as_if_searched(snapshot, rows_for):
    """Ends the rescorings that wait, with the predictions `rows_for(run, entry)`."""
    searches = Job.objects.filter(kind="rescore", state="queued")
    for job in searches:
        run = Run.objects.get(pk=job.arguments["run"])
        for entry in snapshot.films.exclude(split="train"):
            run.predictions.create(entry=entry, rows=rows_for(run, entry))
    searches.update(state="succeeded")
    run_jobs()


def rows_of(client, study):
    return client.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()["rows"]
