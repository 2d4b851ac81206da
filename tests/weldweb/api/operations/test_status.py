from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.storage.files import stored_files
from tests.support.films import noise_png, three_welds
from tests.support.site import import_files, run_jobs
from weldweb.assistance.active_learning import start_ranking
from weldweb.experiments.studies import start_study
from weldweb.jobs.models import Job, Worker
from weldweb.jobs.presence import announce


@pytest.fixture
def admin(client_as):
    return client_as(None, is_admin=True)


@pytest.fixture
def study(project):
    import_files(project, three_welds())
    return start_study(project, detector="classic", preset="smoke")


def test_everyone_is_told_while_no_worker_listens(admin, owner, stranger, study):
    def reports():
        health = stranger.get("/api/health").json()
        short, _ = admin.get("/api/operations").json()["queues"]
        job = owner.get(f"/api/jobs/{study.job_id}").json()
        return health["status"], health["short_worker"], short["slots"], job["unattended"]

    assert reports() == ("degraded", False, 0, True)
    announce("short", 4)
    assert reports() == ("degraded", True, 4, False)
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert reports() == ("degraded", False, 0, True)


def test_queues_are_counted_without_naming_projects(admin, study):
    start_ranking(study.project)
    Job.objects.filter(pk=study.job_id).update(state="running", worker="yard:7", attempt=2)
    answer = admin.get("/api/operations")
    short, training = answer.json()["queues"]
    assert (short["running"], short["waiting"], training["waiting"]) == (1, 0, 1)
    assert [(job["worker"], job["attempt"]) for job in answer.json()["running"]] == [("yard:7", 2)]
    assert b"Hull" not in answer.content


def test_disk_use_counts_the_stored_films(admin, film):
    parts = {part["title"]: part for part in admin.get("/api/operations/disk").json()["parts"]}
    assert parts["Films"]["size_bytes"] == len(noise_png(0))
    assert 0 < parts["Tile cache"]["size_bytes"] < parts["Tile cache"]["limit_bytes"] == 10**10
    assert parts["Database"]["size_bytes"] > 0


def test_a_cancelled_study_is_resumed_and_a_finished_run_is_never_trained_twice(owner, study):
    owner.post(f"/api/studies/{study.pk}/cancel")
    (run,) = owner.post(f"/api/studies/{study.pk}/resume").json()["runs"]
    assert run["state"] == "queued"
    run_jobs()
    assert owner.post(f"/api/runs/{run['id']}/resume").json()["state"] == "succeeded"
    # As if its worker had died between storing the results and saying so.
    Job.objects.filter(kind="train").update(state="queued")
    run_jobs()
    assert [file.name for file in stored_files("weights")] == [f"weights/run-{run['id']}-1.json"]
