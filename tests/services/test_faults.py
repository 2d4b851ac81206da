"""Real faults, met by `weldweb serve` and by a team server on PostgreSQL, Redis and S3."""

import io
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest
from celery import Celery

from tests.services.compose import compose_services
from tests.services.deployment import Deployment, Labeller, is_gone
from tests.support.films import three_welds
from tests.support.installation import wait_until
from tests.support.services import Redis

in_both_ways = pytest.mark.parametrize("site", ["default", "team"], indirect=True)
on_a_team_server = pytest.mark.parametrize("site", ["team"], indirect=True)


@pytest.fixture(scope="module")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    services = None
    if request.param == "team":
        postgresql, redis, s3 = map(request.getfixturevalue, ("postgresql", "redis", "s3"))
        services = postgresql.new_database() | redis.environment | s3.new_bucket()
    with Deployment(tmp_path_factory.mktemp(request.param), services) as deployment:
        deployment.project = deployment.import_project("Hull 7", three_welds())
        yield deployment


@pytest.fixture
def held_run(site):
    """A run that keeps the training worker busy at no cost, as its detector is paused."""
    run = site.start_run(site.project, "quick")
    site.detector().suspend()
    yield run
    site.api("POST", f"{run}/cancel")
    wait_until(lambda: not site.processes("pipeline.detect.yolo.child"))
    site.wait_until_healthy()


def attempts(site, job):
    return site.logs().count(f"Job {job['id']} ({job['kind']}) starts attempt")


def pause_in_second_epoch(site, run):
    """Lets the detector work in short turns, so that it can't get past the moment."""
    detector, job = site.detector(), site.api("GET", run)["training_job"]
    while not site.api("GET", run)["epochs"]:
        is_training = "steps of" in site.job_log(job)
        detector.resume()
        # Turns are measured in its own time, which a busy machine stretches.
        until = sum(detector.cpu_times()[:2]) + (0.1 if is_training else 0.5)
        while sum(detector.cpu_times()[:2]) < until:
            time.sleep(0.02)
        detector.suspend()
        time.sleep(0.15)
    return detector


@in_both_ways
def test_a_killed_workers_run_resumes_and_its_results_are_served(site):
    run = site.start_run(site.project)
    detector = pause_in_second_epoch(site, run)
    # On a team server the whole computer is lost, and one with an empty disk takes over.
    for process in site.processes("worker", "training"):
        process.kill()
    with suppress(psutil.NoSuchProcess):
        detector.resume()
    wait_until(lambda: is_gone(detector))
    if site.services:
        wait_until(lambda: not site.health()["training_worker"])
        site.start_worker("worker-training")

    found = site.ended(run)
    log = site.job_log(found["training_job"])
    assert (found["state"], [each["epoch"] for each in found["epochs"]]) == ("succeeded", [1, 2])
    assert "Carrying on after epoch 1.\nEpoch 2 of 2" in log
    (row,) = site.api("GET", f"snapshots/{found['snapshot']}/leaderboard")["rows"]
    assert row["recipe"] == "raw" and found["scores"]["test"]["map50"] >= 0
    assert len(site.request("GET", f"{run}/onnx").content) > 10**6
    assert not list(site.folder.glob("web-*/scratch/job-*"))


@in_both_ways
def test_pictures_and_exports_pass_between_worker_and_web_server(site):
    film = f"films/{site.api('GET', f'{site.project}/films')['results'][0]['id']}"
    site.ended(
        f"jobs/{site.api('POST', f'{film}/pictures', {'recipes': ['proposed']})['job']['id']}"
    )
    for path in ("thumbnail", "tiles/film/0/0/0", "tiles/proposed/0/0/0", "pictures/proposed"):
        assert site.request("GET", f"{film}/{path}").status_code == 200, path
    export = site.api("POST", f"{site.project}/exports", {"format": "coco"})
    site.ended(f"jobs/{export['job']['id']}")
    archive = site.request("GET", f"exports/{export['id']}/download").content
    assert "annotations.json" in zipfile.ZipFile(io.BytesIO(archive)).namelist()
    sizes = {
        each["title"]: each["size_bytes"] for each in site.api("GET", "operations/disk")["parts"]
    }
    assert (sizes["Exports"], sizes["Checkpoints of unfinished runs"]) == (len(archive), 0)


@in_both_ways
def test_running_out_of_memory_fails_the_run_alone(site):
    run = site.start_run(site.project, "paper")
    detector, job = site.detector(), site.api("GET", run)["training_job"]
    wait_until(lambda: "steps of" in site.job_log(job))
    detector.rlimit(psutil.RLIMIT_AS, (detector.memory_info().vms + 200 * 2**20,) * 2)
    assert "ran out of memory" in site.ended(run)["job"]["error"]
    assert is_gone(detector) and site.health()["status"] == "ok"


@in_both_ways
def test_a_detector_that_the_system_keeps_killing_is_given_up_on(site):
    run = site.start_run(site.project)
    for _ in range(3):
        (detector := site.detector()).kill()
        wait_until(lambda: not psutil.pid_exists(detector.pid))
    error = site.ended(run)["job"]["error"]
    assert "3 times in a row" in error and "ran out of memory" in error


@in_both_ways
def test_lost_and_repeated_messages_change_nothing(site, held_run):
    embedded = f"sqla+sqlite:///{site.server.installation.home}/database/broker.sqlite3"
    broker = Celery(broker=(site.services or {}).get("CELERY_BROKER_URL", embedded))
    projects = [site.api("POST", "projects", {"name": f"Spare {n}"})["id"] for n in range(3)]
    waiting = [site.api("POST", f"projects/{project}/ranking") for project in projects]
    with broker.connection() as connection:
        assert connection.default_channel.queue_purge("training") > 0
    held = site.api("GET", held_run)["training_job"]
    for job in (held, held, waiting[0], waiting[0]):
        broker.send_task("weldweb.run_job", [job["id"]], queue="short")
    site.ended(f"jobs/{waiting[0]['id']}")
    site.api("POST", f"{held_run}/cancel")
    assert [site.ended(f"jobs/{job['id']}")["state"] for job in waiting] == ["succeeded"] * 3
    assert [attempts(site, job) for job in (held, *waiting)] == [1] * 4


@in_both_ways
def test_killing_the_web_server_mid_save_loses_no_acknowledged_label(site):
    with Labeller(site, site.project) as labeller:
        family = site.processes("serve") + ([] if site.services else site.processes("worker"))
        site.server.process.kill()
        wait_until(lambda: all(map(is_gone, family)))
        site.server.start()
        labeller.wait_for_saves()
    assert (set(labeller.statuses), labeller.lost()) == ({200, None}, set())
    site.wait_until_healthy()


@in_both_ways
def test_ctrl_c_puts_jobs_back_and_a_restart_carries_on(site, held_run):
    detector, job = site.detector(), site.api("GET", held_run)["training_job"]
    process = site.workers.get("worker-training", site.server.process)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0 and is_gone(detector)
    assert f"Job {job['id']} (train) lost" not in site.logs()
    site.start_worker("worker-training") if site.services else site.server.start()
    assert site.detector() != detector
    assert site.api("GET", held_run)["state"] == "running"


@on_a_team_server
def test_postgresql_restarts_under_labellers_and_a_run(site, held_run, postgresql):
    first = site.detector()
    with Labeller(site, site.project) as labeller:
        postgresql.stop()
        try:
            wait_until(lambda: is_gone(first) and 503 in labeller.statuses)
            assert site.request("GET", "health").status_code == 503
        finally:
            postgresql.start()
        labeller.wait_for_saves()
    assert (set(labeller.statuses), labeller.lost()) == ({200, 503}, set())
    assert site.detector() != first
    assert attempts(site, site.api("GET", held_run)["training_job"]) == 2


@on_a_team_server
def test_redis_restarts_and_a_job_from_meanwhile_runs(site, held_run, redis):
    redis.stop()
    try:
        export = site.api("POST", f"{site.project}/exports", {"format": "csv"})
        assert Labeller(site, site.project).save() == 200
        assert (site.health()["status"], site.health()["broker"]) == ("degraded", False)
    finally:
        redis.start()
    assert site.ended(f"jobs/{export['job']['id']}")["state"] == "succeeded"
    assert attempts(site, site.api("GET", held_run)["training_job"]) == 1


@on_a_team_server
def test_the_containers_health_checks_pass(site):
    checks = {name: each["healthcheck"]["test"][2:] for name, each in compose_services().items()}
    web = [word.replace(":8000", f":{site.server.port}") for word in checks["web"]]
    assert subprocess.run([sys.executable, *web]).returncode == 0
    assert site.server.installation.run(*checks["worker-training"]).stderr == ""
