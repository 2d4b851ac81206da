import pytest

from tests.support.films import yolo_dataset
from tests.support.site import box, import_files, save, score_as_if_trained
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job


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


def test_more_seeds_carry_on_the_count(owner, start):
    study = start(recipes=["raw"], seeds=2).json()
    more = owner.post(f"/api/studies/{study['id']}/seeds", {"count": 1}).json()
    assert [run["seed"] for run in more["runs"]] == [0, 1, 2]


def test_a_detection_in_an_ignored_region_counts_neither_way(project, start):
    for film in project.films.all():
        save(film, [box(film), box(film, "skip", x=100) | {"class_id": None}])
    start(recipes=["raw"])
    score_as_if_trained(lambda *_: [[102, 12, 8, 8, 0, 0.9], [10, 10, 20, 20, 0, 0.5]])
    assert Run.objects.get().evaluations.get(split="test").scores["map50"] == 1
