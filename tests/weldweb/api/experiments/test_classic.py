import json

import numpy as np
import pytest

from annotations.splits.snapshots import take_snapshot
from tests.support.films import film_png, small_film, source, yolo_dataset, yolo_lines
from tests.support.site import import_files, run_jobs
from weldweb.cli.detect import ProgressOnly
from weldweb.experiments.detection import detect_in_files, searcher_of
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
    searcher = searcher_of(run, ProgressOnly())
    ((_, found),) = detect_in_files(searcher, [file], "film", ProgressOnly())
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


def test_a_films_candidates_explain_its_predictions(owner, run):
    prediction = run.predictions.get(entry__split="val")
    film = f"/api/films/{prediction.entry.film_id}"
    answer = owner.get(f"{film}/candidates?run={run.pk}").json()
    assert answer["split"] == "val"
    assert max(answer["candidates"][0]["outputs"][:-1]) == pytest.approx(
        prediction.detections[0].score, abs=1e-3
    )
    confusion = np.zeros((3, 3), int)
    for each in answer["candidates"]:
        confusion[each["truth"], each["verdict"]] += 1
    assert owner.get(f"/api/runs/{run.pk}/grid").json()["grid"]["confusion"] == confusion.tolist()

    tiles = {owner.get(f"{film}/tiles/{s['picture']}/0/0/0").content for s in answer["stages"]}
    assert [len(tile) for tile in tiles] == [384 * 192 * 3] * 9
    for picture in (f"run:{run.pk + 1}:weld", f"run:{run.pk}:other", "run:x:weld", "run:"):
        assert owner.get(f"{film}/tiles/{picture}/0/0/0").status_code == 400


def test_a_yolo_run_has_no_grid(owner, start):
    (run,) = start(detector="yolo", recipes=["raw"])["runs"]
    assert "classic" in owner.get(f"/api/runs/{run['id']}/grid").json()["detail"]
