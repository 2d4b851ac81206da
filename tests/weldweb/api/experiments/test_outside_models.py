import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.scores import rows_of, typical_finds_both
from tests.support.site import run_jobs
from weldweb.experiments.models import Study
from weldweb.jobs.models import Job

HIT = {"image_id": 4, "category_id": 1, "bbox": [10, 10, 20, 20], "score": 0.8}


def upload(client, study, results):
    file = SimpleUploadedFile("found.json", json.dumps(results).encode())
    url = f"/api/snapshots/{study['snapshot']}/outside-models"
    return client.post(url, {"name": "<b>theirs</b>", "file": file}, format="multipart")


def test_an_outside_model_joins_the_leaderboard(owner, scored_study):
    study = scored_study(typical_finds_both, recipes=["raw"])
    hit = {"category_id": 1, "bbox": [10, 10, 20, 20], "score": 0.8}
    assert "snapshot lacks" in upload(owner, study, [hit | {"image_id": 99}]).json()["detail"]
    upload(owner, study, [hit | {"image_id": 4}, hit | {"file_name": "4.png"}])
    run_jobs()
    outside = rows_of(owner, study)[-1]
    assert (outside["is_outside"], outside["scores"]["val"]) == (True, None)
    black = outside["scores"]["test"]["classes"]["black defect"]
    assert black["value"] == pytest.approx(67 / 101)


def test_a_file_with_a_slip_in_it_gets_a_message_and_no_row(owner, scored_study):
    study = scored_study(typical_finds_both, recipes=["raw"])
    corners = [[x, 60, x + 20, 80] for x in (10, 60, 110)]
    for results, cause in [
        ([], "has no predictions"),
        ([HIT | {"image_id": 3}], "no prediction on a test film"),
        ([HIT, HIT | {"bbox": [900, 10, 20, 20]}], "outside 3.png, which is 200 × 100 px"),
        ([HIT | {"bbox": [10, -90, 20, 20]}], "lies outside"),
        ([HIT | {"score": 80}], "a score of 80. Scores go from 0 to 1."),
        ([HIT | {"score": -2.5}], "from 0 to 1"),
        ([HIT | {"bbox": [0.05, 0.1, 0.1, 0.2]}], "fractions"),
        ([HIT | {"bbox": each} for each in corners], "two corners"),
    ]:
        assert cause in upload(owner, study, results).json().get("detail", "")
    assert Study.objects.count() == 1
    at_the_edge = [HIT, HIT | {"bbox": [190, 90, 30, 30]}, HIT | {"bbox": [200, 5, 0, 9]}]
    assert upload(owner, study, at_the_edge).status_code == 201


def test_an_outside_model_can_be_withdrawn_but_a_trained_run_cannot(owner, project, scored_study):
    study = scored_study(typical_finds_both, recipes=["raw"])
    url = f"/api/runs/{upload(owner, study, [HIT]).json()['id']}"
    Job.objects.filter(state="queued").update(state="running")
    assert "being scored" in owner.delete(url).json()["detail"]
    Job.objects.filter(state="running").update(state="queued")
    run_jobs()
    assert len(rows_of(owner, study)) == 2

    assert [owner.delete(url).status_code for _ in range(2)] == [204, 404]
    assert [row["recipe"] for row in rows_of(owner, study)] == ["raw"]
    latest = owner.get(f"/api/projects/{project.pk}/audit").json()["results"][0]
    assert latest["action"] == "Withdrew an outside model"

    unscored = upload(owner, study, [HIT]).json()
    assert owner.delete(f"/api/runs/{unscored['id']}").status_code == 204
    assert not Job.objects.filter(state="queued").exists()
    refusal = owner.delete(f"/api/runs/{study['runs'][0]['id']}").json()
    assert refusal == {"detail": "Only an outside model can be withdrawn."}
