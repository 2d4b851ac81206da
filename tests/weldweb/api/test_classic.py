import json

import pytest

from annotations.snapshots import take_snapshot
from tests.support.films import film_png, small_film, source, yolo_dataset, yolo_lines
from tests.support.site import import_files, run_jobs
from weldweb.cli.detect import ProgressOnly
from weldweb.experiments.detection import detect_in_files
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job


@pytest.fixture
def start(owner, project):
    import_files(project, yolo_dataset())
    return lambda **body: owner.post(
        f"/api/projects/{project.pk}/studies", {"detector": "classic", "preset": "smoke"} | body
    ).json()


@pytest.fixture
def run(start):
    start()
    run_jobs()
    return Run.objects.get()


def test_a_classic_run_is_scored_ranked_and_reported_like_any_other(owner, run):
    (row,) = owner.get(f"/api/snapshots/{run.study.snapshot_id}/leaderboard").json()["rows"]
    assert (row["detector"], row["recipe"]) == ("classic", "raw")
    assert row["scores"]["train"]["map50"]["value"] > 0.5
    assert b"--detector classic" in owner.get(f"/api/studies/{run.study_id}/report.html").getvalue()
    weights = json.loads(owner.get(f"/api/runs/{run.pk}/weights").getvalue())
    assert weights["classes"] == ["black defect", "white defect"]


def test_files_and_newer_snapshots_get_the_boxes_that_training_gave(owner, project, run):
    before = run.predictions.get(entry__split="test")
    file = source(before.entry.name, yolo_dataset()[f"images/{before.entry.name}"])
    ((_, found),) = detect_in_files(run, [file], "film", ProgressOnly())
    assert found == before.detections != []

    more = {"new.png": film_png(7), "new.txt": yolo_lines(small_film(7)), "classes.txt": "a\nb"}
    import_files(project, more)
    newer = take_snapshot(project)
    owner.post(f"/api/snapshots/{newer.pk}/rescore", {"study": run.study_id})
    run_jobs()
    after = run.predictions.get(entry__snapshot=newer, entry__film=before.entry.film)
    assert after.rows == before.rows


@pytest.mark.parametrize(
    ("body", "queue"),
    [({"seeds": 3}, "short"), ({"seeds": 4}, "training"), ({"preset": "thorough"}, "training")],
)
def test_only_small_classic_studies_pass_the_training_queue(start, body, queue):
    start(**body)
    assert set(Job.objects.filter(kind="train").values_list("queue", flat=True)) == {queue}
