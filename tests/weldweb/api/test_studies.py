import pytest

from annotations.labels import labels_of
from tests.support.films import yolo_dataset
from tests.support.site import box, import_files, run_jobs, save
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job, JobState


@pytest.fixture
def start(owner, project):
    import_files(project, yolo_dataset())
    return lambda **body: owner.post(
        f"/api/projects/{project.pk}/studies", {"preset": "smoke"} | body
    )


def test_a_study_is_recipes_times_seeds_and_can_be_cancelled(owner, start):
    study = start(seeds=2).json()
    assert [(run["seed"], run["recipe"]) for run in study["runs"]] == [
        (seed, recipe) for seed in (0, 1) for recipe in ("raw", "typical", "proposed")
    ]
    assert owner.post(f"/api/runs/{study['runs'][0]['id']}/cancel").json()["state"] == "cancelled"
    assert owner.get(f"/api/runs/{study['runs'][1]['id']}").json()["state"] == "queued"
    cancelled = owner.post(f"/api/studies/{study['id']}/cancel").json()
    assert {run["state"] for run in cancelled["runs"]} == {"cancelled"}


@pytest.mark.parametrize("body", [{"preset": "fast"}, {"recipes": ["x"]}, {"recipes": []}])
def test_a_bad_study_starts_nothing(start, body):
    assert start(**body).status_code == 400
    assert not Job.objects.exists()


def test_the_leaderboard_scores_each_split_and_ranks_on_validation_films(owner, start):
    study = start(recipes=["raw", "typical"]).json()
    # Predictions with a known score: each run is perfect on one split and blind on the others.
    for run, perfect_on in zip(Run.objects.all(), ["test", "val"], strict=True):
        snapshot = run.study.snapshot
        for entry in snapshot.films.all():
            labels = labels_of(entry.revision.boxes, snapshot.class_ids) * (
                entry.split == perfect_on
            )
            run.predictions.create(film=entry.film, rows=[[*box, i, 0.9] for box, i in labels])
    Job.objects.filter(kind="train").update(state=JobState.SUCCEEDED)
    run_jobs()

    board = owner.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()
    assert [
        (run["recipe"], *(run["scores"][split]["map50"] for split in ("train", "val", "test")))
        for run in board["runs"]
    ] == [("typical", 0, 1, 0), ("raw", 0, 0, 1)]
    film_id = snapshot.films.get(split="test").film_id
    raw, typical = owner.get(f"/api/films/{film_id}/predictions?study={study['id']}").json()
    assert (raw["split"], len(raw["detections"]), typical["detections"]) == ("test", 4, [])


def test_a_detection_in_an_ignored_region_counts_neither_way(project, start):
    for film in project.films.all():
        save(film, [box(film), box(film, "skip", x=100) | {"class_id": None}])
    start(recipes=["raw"])
    run = Run.objects.get()
    for film in project.films.all():
        run.predictions.create(film=film, rows=[[102, 12, 8, 8, 0, 0.9], [10, 10, 20, 20, 0, 0.5]])
    Job.objects.filter(kind="train").update(state=JobState.SUCCEEDED)
    run_jobs()
    assert run.evaluations.get(split="test").scores["map50"] == 1
