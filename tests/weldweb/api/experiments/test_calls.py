"""Round and linear defects found, and false calls, beside AP."""

import csv
import json

import cv2
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.labels.saving import stored_box
from pipeline.boxes import Box
from pipeline.pictures import encode_png
from tests.support.scores import rows_of
from tests.support.site import box, import_files, perfect, run_jobs, save
from weldweb.cli.compare import print_calls
from weldweb.experiments.leaderboard import rows_as_asked
from weldweb.experiments.models import Evaluation, LabelContrasts, Study

ASTRAY = [150, 60, 10, 10]


@pytest.fixture
def films(project, scored_study):
    """Of 0.1 m each. Test film 3 has a pore and a slanted crack, 4 a long box, and 5 is sound."""
    pixels = np.random.default_rng(0).normal(150, 3, (100, 200)).astype(np.uint8)
    cv2.circle(pixels, (20, 20), 9, 90, -1)
    cv2.line(pixels, (62, 12), (108, 58), 90, 2)
    sheet = "file,weld,split,mm_per_px\nslanted.png,W3,test,0.5\n"
    import_files(project, {"slanted.png": encode_png(pixels), "welds.csv": sheet})
    project.films.update(region=None)
    films = {film.name: film for film in project.films.all()}
    black = project.classes.get(index=0).pk
    save(films["3.png"], [], is_read=False)
    crack = stored_box("crack", black, Box(60, 10, 50, 50))
    save(films["slanted.png"], [box(films["slanted.png"]), crack])
    save(films["4.png"], [stored_box("long", black, Box(10, 10, 80, 8))])
    save(films["5.png"], [])
    return films


def misses_the_crack(run, entry):
    """Validation films call for a threshold just over 0.3, and test films for one over 0.6."""
    if entry.split != "test":
        return [*perfect(entry), [*ASTRAY, 0, 0.3]]
    found = [row for row in perfect(entry) if row[2] != 50 or run.seed]
    # The same false call in two classes counts once.
    loud = [[*ASTRAY, 0, 0.6], [*ASTRAY, 1, 0.5]] * (entry.name == "5.png")
    return [*found, *loud, [150, 10, 10, 10, 0, 0.2]]


def calls_of(client, study, split="test"):
    return rows_of(client, study)[-1]["scores"][split]["calls"]


def test_a_row_gives_shares_and_false_calls_at_the_validation_threshold(owner, films, scored_study):
    study = scored_study(misses_the_crack, recipes=["raw"], seeds=2)
    assert calls_of(owner, study) == pytest.approx(
        {"round_share": 1, "round_found": 1, "round_defects": 1}
        | {"linear_share": 0.75, "linear_found": 1.5, "linear_defects": 2}
        | {"false_calls_per_metre": 1 / 0.3, "scaled_false_calls": 1}
        | {"scaled_films": 3, "metres": 0.3}
        | {"false_calls_per_film": 1 / 3, "false_calls": 1, "films": 3}
        | {"false_calls_per_sound_film": 1, "sound_false_calls": 1, "sound_films": 1}
        | {"least_threshold": 0.31, "greatest_threshold": 0.31, "threshold_source": "validation"}
    )
    evaluation = rows_of(owner, study)[0]["scores"]["test"]["seeds"][0]["evaluation"]
    assert owner.get(f"/api/evaluations/{evaluation}").json()["usual_threshold"] == 0.31

    report = f"/api/studies/{study['id']}/report"
    page = owner.get(f"{report}.html").content.decode()
    assert "75% (1.5 of 2)" in page
    assert "3.33 (1 in 0.30 m)" in page
    assert "films hold no" not in page
    lines = csv.DictReader(owner.get(f"{report}.csv").content.decode("utf-8-sig").splitlines())
    overall = [line for line in lines if (line["films"], line["class"]) == ("test", "(mean)")]
    shares = {line["seed"]: line["linear_share"] for line in overall}
    assert shares == {"mean": "0.75", "0": "0.5", "1": "1.0"}


def test_a_film_with_no_scale_counts_per_film_but_not_per_metre(owner, films, scored_study):
    films["5.png"].project.films.filter(name="5.png").update(mm_per_px=None)
    study = scored_study(misses_the_crack, recipes=["raw"])
    calls = calls_of(owner, study)
    assert (calls["false_calls_per_metre"], calls["false_calls_per_film"]) == (0, 1 / 3)
    assert "no scale: 1 of 3" in owner.get(f"/api/studies/{study['id']}/report.html").text


def test_what_the_test_films_lack_is_said(owner, project, scored_study, capsys):
    project.films.update(mm_per_px=None)
    for film in project.films.all():
        save(film, [stored_box("pore", project.classes.first().pk, Box(10, 10, 8, 8))])
    study = scored_study(lambda run, entry: perfect(entry), recipes=["raw"])
    calls = calls_of(owner, study)
    lacking = ("linear_share", "false_calls_per_metre", "false_calls_per_sound_film")
    assert [calls[name] for name in lacking] == [None] * 3
    print_calls(rows_as_asked(Study.objects.get()))
    page = owner.get(f"/api/studies/{study['id']}/report.html").text
    for text in (capsys.readouterr().out, page):
        assert "100% (3 of 3)" in text
        assert "test films hold no linear defect" in text
        assert "test films hold no sound film" in text
        assert "calls per film" in text
        assert "per metre" not in text


def test_a_folds_threshold_is_chosen_without_its_own_films(owner, scored_study):
    def one_fold_is_loud(run, entry):
        return [*perfect(entry), [*ASTRAY, 0, 0.1 if run.fold else 0.7]]

    study = scored_study(one_fold_is_loud, recipes=["raw"], folds=3)
    calls = calls_of(owner, study, "held_out")
    assert (calls["least_threshold"], calls["greatest_threshold"]) == (0.11, 0.71)
    assert calls["threshold_source"] == "other_folds"
    assert calls["false_calls"] == len(Study.objects.get().folds[0])


def test_an_outside_model_with_no_validation_predictions_is_not_tuned(owner, scored_study):
    study = scored_study(lambda run, entry: perfect(entry), recipes=["raw"])
    found = [{"image_id": 4, "category_id": 1, "bbox": ASTRAY, "score": s} for s in (0.2, 0.3)]
    body = {"name": "vendor", "file": SimpleUploadedFile("a.json", json.dumps(found).encode())}
    owner.post(f"/api/snapshots/{study['snapshot']}/outside-models", body, format="multipart")
    run_jobs()
    calls = calls_of(owner, study)
    assert (calls["least_threshold"], calls["threshold_source"]) == (0.25, "untuned")
    assert calls["false_calls"] == 1


def test_runs_that_an_older_version_scored_are_counted_on_request(
    owner, client_as, films, scored_study
):
    study = scored_study(misses_the_crack, recipes=["raw"], seeds=2)
    scored_study(misses_the_crack, recipes=["raw"], folds=2)
    counted = dict(Evaluation.objects.values_list("pk", "calls"))
    Evaluation.objects.filter(run__seed=0).update(calls=None)
    LabelContrasts.objects.update(is_linear=None)
    assert calls_of(owner, study, "held_out") is None
    assert rows_of(owner, study)[0]["scores"]["test"]["calls"] is None
    assert "Count them" in owner.get(f"/api/studies/{study['id']}/report.html").text

    url = f"/api/snapshots/{study['snapshot']}/count-calls"
    assert client_as("labeller").post(url).status_code == 403
    assert owner.post(url).json()["id"] == owner.post(url).json()["id"]
    run_jobs()
    assert dict(Evaluation.objects.values_list("pk", "calls")) == counted
    assert calls_of(owner, study, "held_out")["films"] == 6
    assert owner.post(url).status_code == 400
