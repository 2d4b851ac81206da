"""A study of merged classes, and all that follows from it."""

import json

import pytest

from annotations.splits.snapshots import take_snapshot
from pipeline.detect.onnx.adding import from_onnx
from tests.support.films import PORE_COLUMNS, pores_dataset, pores_png
from tests.support.library import spots_dataset
from tests.support.scores import rows_of, typical_finds_both
from tests.support.site import import_files, perfect, run_jobs
from tests.support.ultralytics_exports import spot_finder
from weldweb.cli.compare import read_merges
from weldweb.experiments.models import Run, Study
from weldweb.library.catalogue import Candidate, store

ALL = {"defect": ["*"]}
CLASSIC = {"detector": "classic", "preset": "smoke"}


def finds_all(run, entry):
    return perfect(entry)


def test_merged_scores_have_a_leaderboard_of_their_own(owner, scored_study):
    plain = scored_study(typical_finds_both, recipes=["raw"])
    merged = scored_study(finds_all, recipes=["raw"], merge=ALL, snapshot=plain["snapshot"])

    (fine,), (row,) = rows_of(owner, plain), rows_of(owner, merged)
    figure = row["scores"]["test"]["classes"]["defect"]
    assert (figure["value"], figure["labels"]) == (1, 6)
    # The model doesn't say which of its calls are black.
    assert row["scores"]["test"]["roll_up"]["black"]["value"] is None
    url = f"/api/snapshots/{merged['snapshot']}"
    assert owner.get(url).json()["classes"] == [
        {"name": "defect", "polarity": "unknown", "merges": ["black defect", "white defect"]}
    ]
    pair = {"first": row["key"], "second": fine["key"]}
    assert owner.get(f"{url}/difference", pair).status_code == 400
    evaluations = [each["scores"]["test"]["seeds"][0]["evaluation"] for each in (row, fine)]
    cases = f"/api/evaluations/{evaluations[0]}/cases"
    assert owner.get(cases, {"kind": "hit"}).json()["count"] == 6
    assert owner.get(cases, {"missed_by": evaluations[1]}).status_code == 400

    page = owner.get(f"/api/studies/{merged['id']}/report.html").content.decode()
    assert "Merged classes: defect (black defect, white defect)." in page
    first, second = Study.objects.all()
    assert first.contrast == second.contrast != []

    Run.objects.update(weights="weights/any.pt")
    refused = owner.post(f"/api/snapshots/{plain['snapshot']}/rescore", {"study": merged["id"]})
    assert "keeps apart" in refused.json()["detail"]


def test_merged_classes_are_cross_validated_in_the_same_folds(scored_study):
    scored_study(finds_all, recipes=["raw"], folds=3)
    scored_study(finds_all, recipes=["raw"], folds=3, merge=ALL)
    merged, plain = Study.objects.all()
    assert merged.folds == plain.folds
    assert merged.snapshot.evaluations.get().scores["classes"]["defect"]["labels"] == 12


def test_a_bad_merge_starts_nothing(owner, project, scored_study):
    refused = scored_study(finds_all, merge={"crack": ["long", "cross"]})
    assert "no class 'long'" in refused["detail"]
    assert not project.snapshots.exists() and not project.jobs.exists()


def test_the_command_reads_merges():
    written = ["a=b, c", 'x = "pore, round"', "a=*"]
    assert read_merges(written) == {"a": ["b", "c", "*"], "x": ["pore, round"]}


@pytest.mark.slow
def test_a_merged_model_proposes_a_class_of_the_project_and_is_retrained_merged(owner, project):
    import_files(project, pores_dataset())
    url = f"/api/projects/{project.pk}"
    plain = owner.post(f"{url}/studies", CLASSIC).json()
    merged = owner.post(f"{url}/studies", CLASSIC | {"merge": ALL}).json()
    run_jobs()
    run = f"/api/runs/{merged['runs'][0]['id']}"
    assert json.loads(owner.get(f"{run}/weights").getvalue())["classes"] == ["defect"]

    alike = owner.post(f"{url}/snapshots", {"merge_like": merged["snapshot"]}).json()
    owner.post(f"/api/snapshots/{alike['id']}/rescore", {"study": plain["id"]})
    run_jobs()
    rows = {row["name"]: row["scores"]["test"]["map50"]["value"] for row in rows_of(owner, merged)}
    assert rows.keys() == {"raw", "raw · trained on snapshot 1 · merged afterwards"}
    assert min(rows.values()) > 0.5

    promotion = owner.post(f"{run}/promotion", {"detection_rate": 0.9}).json()
    assert any("proposes them all as black defect" in each for each in promotion["caveats"])
    owner.patch(url, {"blind_test_films": False})
    import_files(project, {"new.png": pores_png(7)})
    proposals = f"/api/films/{project.films.get(name='new.png').pk}/proposals"
    owner.post(proposals)
    run_jobs()
    offer = owner.post(proposals).json()
    assert offer["advice"][0] in promotion["caveats"]
    best = offer["proposals"][0]
    assert best["class_id"] == project.classes.get(name="black defect").pk
    assert min(abs(best["x"] + best["width"] / 2 - x) for x in PORE_COLUMNS) < 2

    assert owner.post(f"{url}/retraining").json()["id"] == merged["runs"][0]["id"]


@pytest.mark.slow
@pytest.mark.parametrize("keeps_apart", [True, False])
def test_a_library_model_is_scored_on_merged_classes(owner, project, keeps_apart):
    import_files(project, spots_dataset())
    model = store(Candidate.of(from_onnx(spot_finder())), "Spots", None)
    first, second = project.classes.values_list("pk", flat=True)
    if keeps_apart:
        mapping = {"class_ids": [first, second]}
        owner.put(f"/api/projects/{project.pk}/models/{model.pk}/classes", mapping)
    snapshot = take_snapshot(project, merge={model.class_names[0].upper(): ["*"]})
    run = owner.post(f"/api/snapshots/{snapshot.pk}/library-models", {"model": "Spots"}).json()
    run_jobs()

    assert Study.objects.get().class_mapping == ([0, 0] if keeps_apart else [0, None])
    owner.post(f"/api/runs/{run['id']}/indications")
    run_jobs()
    owner.post(f"/api/runs/{run['id']}/promotion", {"detection_rate": 0.3})
    promotion = project.promotions.get()
    assert promotion.class_ids == ([first, second] if keeps_apart else [*snapshot.class_ids, None])
    assert len(promotion.class_advice) == (0 if keeps_apart else 1)
