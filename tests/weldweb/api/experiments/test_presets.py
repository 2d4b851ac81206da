"""Saved presets, and settings that override a preset."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.projects.managing import create_project
from pipeline.errors import InputError
from tests.support.films import yolo_dataset
from tests.support.routes import promote_unchecked
from tests.support.site import box, import_files, perfect, run_jobs, save
from weldweb.audit.models import Event
from weldweb.experiments.models import Run, Study
from weldweb.experiments.plans import plan_training
from weldweb.jobs.models import Job
from weldweb.jobs.presence import announce
from weldweb.maintenance.deleting import delete_project


def perfectly(run, entry):
    return perfect(entry)


@pytest.fixture
def save_preset(owner, project):
    return lambda name="long", preset="smoke", **body: owner.post(
        f"/api/projects/{project.pk}/presets", {"name": name, "preset": preset} | body
    )


@pytest.fixture
def plan(owner, project):
    return lambda settings="{}", preset="quick", **more: owner.get(
        f"/api/projects/{project.pk}/training-plan", {"preset": preset, "settings": settings} | more
    ).json()


def rows(owner, study):
    return owner.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()["rows"]


def test_a_preset_is_saved_changed_and_deleted(owner, client_as, project, save_preset):
    saved = save_preset(settings={"network": "yolo11n", "steps": "60", "batch": 4}).json()
    assert saved["overrides"] == {"network": "yolo11n.yaml", "steps": 60}
    assert (saved["settings"]["start_from"], saved["settings"]["tile_px"]) == ("random", 128)
    listing, address = f"/api/projects/{project.pk}/presets", f"/api/presets/{saved['id']}"
    viewer, outsider = client_as("viewer"), client_as(None)
    assert viewer.get(listing).json() == [saved]
    assert (viewer.delete(address).status_code, outsider.delete(address).status_code) == (403, 404)

    assert owner.patch(address, {"name": "longer"}).json() == saved | {"name": "longer"}
    changed = owner.patch(address, {"settings": {"steps": 600}}).json()
    assert (changed["overrides"], changed["settings"]["start_from"]) == ({"steps": 600}, "starter")
    assert owner.patch(address, {"settings": {"batch": 3}}).status_code == 400
    assert owner.patch(address, changed).json() == changed
    assert [owner.delete(address).status_code for _ in range(2)] == [204, 404]
    assert Event.objects.get(action="Deleted a preset").subject == "preset longer"


@pytest.mark.parametrize("name", ["quick", "Paper", "outside", "LONG", "two words", "-x", "x" * 41])
def test_a_name_that_is_taken_or_awkward_in_a_command_is_refused(project, save_preset, name):
    save_preset()
    assert save_preset(name).status_code == 400
    assert project.presets.count() == 1


def test_a_preset_made_from_a_saved_one_outlives_it(owner, save_preset, plan):
    first = save_preset(settings={"steps": 60}).json()
    save_preset("wide", "long", settings={"tile_px": 256})
    owner.delete(f"/api/presets/{first['id']}")
    settings = plan(preset="wide")["settings"]
    assert (settings["steps"], settings["tile_px"], settings["batch"]) == (60, 256, 4)


def test_a_preset_belongs_to_its_project_and_its_detector(project, save_preset, plan):
    save_preset(detector="classic", settings={"members": 2})
    assert plan(preset="long")["settings"]["members"] == 2
    assert "is for the classic detector" in plan(preset="long", detector="yolo")["detail"]
    with pytest.raises(InputError, match="no preset 'long'"):
        plan_training(create_project("Other"), "classic", "long")
    project.binned_at = timezone.now()
    project.save()
    delete_project(project, project.name)


def test_a_study_keeps_its_settings_whatever_becomes_of_its_preset(owner, project, save_preset):
    import_files(project, yolo_dataset())
    saved = save_preset(detector="classic", settings={"members": 2}).json()
    order = {"preset": "long", "settings": {"steps": 20}}
    study = owner.post(f"/api/projects/{project.pk}/studies", order).json()
    assert (study["preset"], study["overrides"]) == ("long", {"members": 2, "steps": 20})
    assert study["changes"] == {"steps": 20}
    owner.post(f"/api/studies/{study['id']}/cancel")
    owner.patch(f"/api/presets/{saved['id']}", {"settings": {"members": 3}})
    owner.post(f"/api/studies/{study['id']}/resume")
    owner.delete(f"/api/presets/{saved['id']}")
    owner.post(f"/api/studies/{study['id']}/seeds", {"count": 1})
    run_jobs()
    assert [run.settings["networks_averaged"] for run in Run.objects.all()] == [2, 2]
    assert len(rows(owner, study)) == 1
    report = owner.get(f"/api/studies/{study['id']}/report.html").getvalue().decode()
    assert "Preset long, changed" in report
    assert "--preset smoke --detector classic --set steps=20 --set members=2 " in report


def test_only_runs_with_the_same_settings_share_a_row(owner, scored_study, save_preset):
    def study(**body):
        return scored_study(perfectly, recipes=["raw"], **body)

    first = study()
    (key,) = [row["key"] for row in rows(owner, first)]
    Study.objects.update(settings={})  # As it was stored before studies kept them.
    study(settings={"steps": 40, "start_from": "starter"})
    assert [row["key"] for row in rows(owner, first)] == [key]

    saved = save_preset(settings={"zoom": 2}).json()
    study(settings={"zoom": "2.0"})
    study(preset="long")
    owner.patch(f"/api/presets/{saved['id']}", {"settings": {"zoom": 3}})
    study(preset="long")
    names = sorted(row["name"] for row in rows(owner, first))
    assert names == ["raw · long · zoom 2", "raw · long · zoom 3", "raw · smoke"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"settings": {"batch": 5}}, "batch must be even"),
        ({"settings": {"network": "yolo11n-seg.yaml"}}, "is for segmentation"),
        ({"settings": {"network": __file__ + ".yaml"}}, "only to `weldweb compare`"),
        ({"settings": {"steps": {"a": [1]}}}, "steps must be a whole number"),
        ({"settings": {"\ud800\0": 1}}, "no setting"),
        ({"start_from": "nobody"}, "no model called 'nobody'"),
        ({"start_from": "random", "settings": {"start_from": "starter"}}, "set twice"),
        ({"start_from": "starter", "detector": "classic"}, "no setting 'start_from'"),
    ],
)
def test_bad_settings_leave_no_snapshot_and_no_job(owner, project, body, message):
    answer = owner.post(
        f"/api/projects/{project.pk}/studies",
        json.dumps({"preset": "smoke"} | body),
        content_type="application/json",
    )
    assert answer.status_code == 400 and message in answer.json()["detail"]
    assert not (project.snapshots.exists() or project.jobs.exists())


def test_estimates_follow_the_settings_and_then_this_installations_runs(scored_study, plan):
    usual, longer = plan(), plan('{"steps": 4000}')
    assert longer["estimated_seconds"] > 1.9 * usual["estimated_seconds"]
    assert not usual["is_measured"]
    scored_study(perfectly, preset="quick", recipes=["raw"])
    now = timezone.now()
    times = {"started_at": now - timedelta(seconds=30), "finished_at": now}
    Job.objects.filter(kind="train").update(attempt=1, **times)
    assert (plan()["estimated_seconds"], plan()["is_measured"]) == (30, True)
    assert plan('{"steps": 4000}')["estimated_seconds"] == pytest.approx(60, rel=0.05)
    assert not plan('{"steps": 20}')["is_measured"]


@pytest.mark.parametrize("text", ["steps=5", "[1]", "[" * 3000])
def test_a_plans_settings_are_a_json_object(plan, text):
    assert "must be a JSON object" in plan(text)["detail"]


def test_the_device_is_the_one_that_the_training_worker_reports(plan):
    assert plan()["devices"] == []
    announce("training", 1, {"yolo": "NVIDIA T4", "classic": "cpu"})
    assert (plan()["devices"], plan(detector="classic")["devices"]) == (["NVIDIA T4"], ["cpu"])


def test_retraining_carries_the_promoted_runs_settings(owner, project, scored_study):
    def retrained():
        return Run.objects.get(pk=owner.post(f"/api/projects/{project.pk}/retraining").json()["id"])

    scored_study(perfectly, recipes=["raw"], settings={"network": "yolov8n", "steps": 10})
    promoted = Run.objects.get()
    promote_unchecked(promoted)
    scored_study(perfectly, recipes=["raw"])
    assert retrained() == promoted
    film = project.films.first()
    save(film, [box(film)])
    new = retrained()
    assert new != promoted and new.study.settings == promoted.study.settings
