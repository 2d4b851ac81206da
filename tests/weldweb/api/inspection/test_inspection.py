"""From a trained model to a signed report."""

import hashlib
import json

import pymupdf
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction

from annotations.labels.saving import stored_box
from pipeline.boxes import Box
from pipeline.errors import InputError
from tests.support.films import pores_dataset, pores_png, write_files
from tests.support.installation import PASSWORD
from tests.support.site import import_files, run_jobs, save
from weldweb.cli import detect
from weldweb.experiments.models import Run

WELD = "Шов <b>7</b> 선체 焊缝"


@pytest.fixture
def run(owner, project):
    import_files(project, pores_dataset())
    first, again = (owner.post(f"/api/projects/{project.pk}/retraining").json() for _ in range(2))
    assert first["id"] == again["id"]
    run_jobs()
    return Run.objects.get()


def promote(client, run):
    return client.post(f"/api/runs/{run.pk}/promotion", {"detection_rate": 1}).json()


def upload(client, project, files):
    batch = client.post(
        f"/api/projects/{project.pk}/imports", {"polarity": "film", "inspect": True}
    )
    url = f"/api/imports/{batch.json()['id']}"
    for name, content in files.items():
        client.post(f"{url}/files", {"file": SimpleUploadedFile(name, content)}, format="multipart")
    client.post(f"{url}/start")
    run_jobs()
    return client.get(f"/api/projects/{project.pk}/inspections").json()["results"]


def sign(client, weld_id, **changes):
    version = client.get(f"/api/inspections/{weld_id}").json()["version"]
    body = {"version": version, "decision": "rejected", "reader": "김민준", "password": PASSWORD}
    return client.post(f"/api/inspections/{weld_id}/verdict", body | changes)


def test_promotion_freezes_what_validation_chose(owner, project, run):
    plan = owner.get(f"/api/runs/{run.pk}/promotion?detection_rate=1").json()
    assert "test" not in plan
    assert "Too few validation defects to trust the rate: 4" in plan["caveats"][0]
    promotion = promote(owner, run)
    assert promotion.items() >= plan.items()
    assert (promotion["validation"]["hits"], promotion["test"]["defects"]) == (4, 4)

    validation, test = (project.films.get(split=split) for split in ("val", "test"))
    owner.post(f"/api/projects/{project.pk}/inspections", {"films": [validation.pk, test.pk]})
    run_jobs()
    shown = owner.post(f"/api/films/{validation.pk}/proposals").json()["proposals"]
    scored = run.predictions.get(entry__film=validation).indications.rows
    assert [each["score"] for each in shown] == [row[4] for row in scored[: len(shown)]]
    assert min(each["score"] for each in shown) >= plan["threshold"]
    assert owner.post(f"/api/films/{test.pk}/proposals").json()["state"] == "blind"

    default_storage.save(run.weights, ContentFile(b"other weights"))
    weld = next(w for w in upload(owner, project, {"x.png": pores_png(9)}) if w["name"] == "x.png")
    (film,) = owner.get(f"/api/inspections/{weld['id']}").json()["films"]
    assert f"weights file of run {run.pk} is damaged" in film["job"]["error"]
    assert "not searched x.png" in sign(owner, weld["id"]).json()["detail"]


def test_the_command_keeps_to_the_frozen_threshold(owner, run, tmp_path, capsys):
    folder = write_files(tmp_path / "new", {"a.png": pores_png(6, count=0), "b.png": pores_png(7)})
    arguments = [folder], tmp_path / "found.json"
    options = {"run_id": run.pk, "polarity": "film", "as_json": True}
    for threshold, cause in (("frozen", "Promote it"), ("nan", "from 0 to 1")):
        with pytest.raises(InputError, match=cause):
            detect.run(*arguments, threshold=threshold, **options)
    threshold = promote(owner, run)["threshold"]
    detect.run(*arguments, threshold="frozen", **options)
    ranking = json.loads(capsys.readouterr().out)["ranking"]
    found = json.loads((tmp_path / "found.json").read_text())
    assert [film["file_name"] for film in ranking] == ["b.png", "a.png"]
    assert (found[0]["file_name"], found[0]["score"]) == ("b.png", ranking[0]["top_score"])
    assert min(entry["score"] for entry in found) >= threshold


def test_a_person_decides_every_indication_and_signs_a_lasting_record(owner, project, run):
    owner.patch(f"/api/projects/{project.pk}", {"speck_mm": 0.2})
    promotion = owner.post(f"/api/runs/{run.pk}/promotion").json()
    welds = f"file,weld,mm_per_px\né.png,{WELD},0.05\nb.png,{WELD},\n".encode()
    files = {"é.png": pores_png(7), "b.png": pores_png(8), "welds.csv": welds}
    suspect, clean = upload(owner, project, {"a.png": pores_png(9, count=0)} | files)
    assert (suspect["name"], clean["name"], clean["indication_count"]) == (WELD, "a.png", 0)
    assert sign(owner, clean["id"]).json()["detail"] == "a.png is not marked as read."
    weld_id = suspect["id"]
    assert "neither confirmed nor dismissed" in sign(owner, weld_id).json()["detail"]

    scaled, unscaled = (project.films.get(name=name) for name in ("é.png", "b.png"))
    project.films.filter(pk=scaled.pk).update(scale_source="imager pixel spacing")
    class_id = project.classes.first().pk
    confirmed, *others = owner.post(f"/api/films/{scaled.pk}/proposals").json()["proposals"]
    owner.post(f"/api/films/{scaled.pk}/dismissals", {"ids": [each["id"] for each in others]})
    # Enough to run over several pages.
    drawn = [stored_box(str(n), class_id, Box(9 * n, 2, 4, 6)) for n in range(40)]
    save(scaled, [confirmed | {"uncertain": False}, *drawn])
    false = owner.post(f"/api/films/{unscaled.pk}/proposals").json()["proposals"]
    owner.post(f"/api/films/{unscaled.pk}/dismissals", {"ids": [each["id"] for each in false]})
    assert sign(owner, weld_id).json()["detail"] == "b.png is not marked as read."
    save(unscaled, drawn[:1])
    assert sign(owner, weld_id, password="not the password").status_code == 400
    assert sign(owner, weld_id, version="stale").status_code == 409
    verdict = sign(owner, weld_id).json()

    def report():
        return b"".join(owner.get(f"/api/verdicts/{verdict['id']}/report.pdf").streaming_content)

    text = " ".join(" ".join(page.get_text() for page in pymupdf.open(stream=report())).split())
    for fact in (
        WELD,
        "김민준",
        "Rejected",
        "Round indications under 0.2 mm needed no decision",
        verdict["signed_at"][:10],
        promotion["weights_sha256"],
    ):
        assert fact in text
    assert (text.count("0.3 mm not recorded Drawn"), text.count("recorded Model, ")) == (40, 1)
    assert "no scale" in text
    assert text.count("sizes are at the detector") == 1
    assert "px 6.0 px not recorded Drawn" in text

    def waiting_names():
        listed = owner.get(f"/api/projects/{project.pk}/inspections").json()["results"]
        return {weld["name"] for weld in listed}

    assert waiting_names() == {"a.png"}
    save(unscaled, [])
    assert waiting_names() == {"a.png", WELD}
    sign(owner, weld_id, decision="accepted")
    listed = owner.get(f"/api/projects/{project.pk}/verdicts").json()["results"]
    assert listed[1] == verdict | {"is_superseded": True}
    assert hashlib.sha256(report()).hexdigest() == verdict["pdf_sha256"]
    with pytest.raises(IntegrityError), transaction.atomic():
        project.verdicts.first().save()
