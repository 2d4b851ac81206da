import pytest

from annotations.splits.snapshots import take_snapshot
from pipeline.detect import indications
from tests.support.films import noise_png
from tests.support.scores import rescore_as_if_searched, typical_finds_both
from tests.support.site import box, import_files, perfect, save
from weldweb.assistance.models import ScoredIndications
from weldweb.experiments.models import Prediction, Run
from weldweb.jobs.models import Job


def test_a_model_is_never_rescored_on_a_weld_that_it_trained_on(owner, project, scored_study):
    study = scored_study(typical_finds_both, recipes=["raw"])
    Run.objects.update(weights="weights/any.pt")
    owner.patch(f"/api/films/{project.films.get(name='0.png').pk}", {"weld": "W5"})
    refused = owner.post(
        f"/api/snapshots/{take_snapshot(project).pk}/rescore", {"study": study["id"]}
    )
    assert "trained on" in refused.json()["detail"]


def test_a_film_shows_a_rescored_runs_predictions_unless_it_has_its_own(
    owner, project, scored_study
):
    study = scored_study(typical_finds_both, recipes=["raw"])
    import_files(project, {"new.png": noise_png(9)})
    save(new := project.films.get(name="new.png"), [box(new)])
    for entry in take_snapshot(project).films.all():
        Run.objects.get().predictions.create(entry=entry, rows=[[1, 1, 5, 5, 1, 0.4]])
    for name, score in {"5.png": 0.9, "new.png": 0.4}.items():
        url = f"/api/films/{project.films.get(name=name).pk}/predictions?study={study['id']}"
        (run,) = owner.get(url).json()
        assert [found["score"] for found in run["detections"]] == [score]


@pytest.fixture
def study(scored_study):
    """On its own snapshot, raw has an mAP50 of 0.5 and typical of 1."""
    study = scored_study(typical_finds_both, recipes=["raw", "typical"])
    Run.objects.update(weights="weights/any.pt")
    return study


@pytest.fixture
def newer(project, study):
    for film in project.films.all():
        save(film, [box(film, "moved", 120)])
    return take_snapshot(project)


def rescore(client, study, snapshot_id):
    return client.post(f"/api/snapshots/{snapshot_id}/rescore", {"study": study["id"]}).json()


def test_rescoring_twice_runs_once_and_anyone_can_follow_it(
    owner, client_as, project, study, newer
):
    viewer = client_as("viewer")

    def progress():
        (own,) = viewer.get(f"/api/projects/{project.pk}/rescorings").json()
        assert (own["study"], own["snapshot"]) == (study["id"], {"id": newer.pk, "number": 2})
        return own["job"]["state"], own["scored_count"], own["run_count"], own["progress"]

    first, second = ([job["id"] for job in rescore(owner, study, newer.pk)] for _ in range(2))
    searches = Job.objects.filter(kind="rescore")
    assert (second, searches.count()) == (first, 2)
    assert progress() == ("queued", 0, 2, 0)
    searches.filter(pk=searches[0].pk).update(state="running", progress=0.5)
    assert progress() == ("running", 0, 2, 0.125)
    searches.update(state="queued")

    owner.post(f"/api/studies/{study['id']}/cancel-rescoring")
    assert progress()[:3] == ("cancelled", 0, 2)
    rescore(owner, study, newer.pk)
    rescore_as_if_searched(newer, lambda run, entry: perfect(entry))
    assert progress() == ("succeeded", 2, 2, 1)
    assert "lacks a score" in rescore(owner, study, newer.pk)["detail"]
    assert "Choose another" in rescore(owner, study, study["snapshot"])["detail"]


def test_every_result_is_that_of_the_snapshot_that_is_asked_for(owner, project, study, newer):
    rescore(owner, study, newer.pk)
    rescore_as_if_searched(newer, lambda run, entry: perfect(entry, 0.4) * (run.recipe == "raw"))
    url, raw = f"/api/studies/{study['id']}", study["runs"][0]["id"]
    film = f"/api/films/{project.films.get(name='5.png').pk}"

    def results(query):
        run = owner.get(f"/api/runs/{raw}?{query}").json()
        found = owner.get(f"{film}/predictions?study={study['id']}&{query}").json()[0]
        assert found["validation"] == run["evaluations"]["val"]
        return (
            run["scores"]["test"]["map50"],
            owner.get(f"/api/evaluations/{run['evaluations']['test']}").json()["snapshot"],
            [
                each["scores"]["test"]["map50"]
                for each in owner.get(f"{url}?{query}").json()["runs"]
            ],
            owner.get(f"{url}/differences?{query}").json()[0]["map50"]["value"],
            (found["snapshot"], [(each["x"], each["score"]) for each in found["detections"]]),
        )

    old = study["snapshot"]
    assert (
        results("") == results(f"snapshot={old}") == (0.5, old, [0.5, 1], 0.5, (old, [(10, 0.9)]))
    )
    assert results(f"snapshot={newer.pk}") == (1, newer.pk, [1, 0], -1, (newer.pk, [(120, 0.4)]))

    (offered,) = owner.get(f"{film}/studies").json()
    assert offered["recipes"] == ["raw", "typical"]
    assert [each["number"] for each in offered["snapshots"]] == [1, 2]
    assert owner.get(url).json()["snapshots"] == offered["snapshots"]
    page = owner.get(f"{url}/report.html?snapshot={newer.pk}").content.decode()
    assert "trained on snapshot 1 · scored on snapshot 2" in page
    assert "typical against raw: cannot tell, -1.000" in page
    table = owner.get(f"{url}/report.csv?snapshot={newer.pk}")
    assert "-on-snapshot-2.csv" in table["Content-Disposition"]
    assert b"typical,raw,test,(mean),mean,-1.0" in table.content


def test_detections_keep_their_class_when_another_takes_its_name(owner, project, study):
    black, white = project.classes.all()
    name = black.name
    owner.patch(f"/api/classes/{black.pk}", {"name": "pore"})
    assert owner.patch(f"/api/classes/{white.pk}", {"name": name}).status_code == 200
    film = project.films.get(name="5.png")
    raw, _ = owner.get(f"/api/films/{film.pk}/predictions?study={study['id']}").json()
    assert [(d["class_id"], d["class_name"]) for d in raw["detections"]] == [(black.pk, name)]


def test_a_promotion_names_the_snapshot_that_its_figures_are_from(owner, study, newer):
    rescore(owner, study, newer.pk)
    rescore_as_if_searched(newer, lambda run, entry: perfect(entry, 0.4))
    # These runs have no real weights to list their indications with.
    for each in Prediction.objects.all():
        rows = [[*found.box, found.score, True] for found in each.detections]
        ScoredIndications.objects.create(prediction=each, version=indications.VERSION, rows=rows)
    plan = owner.get(f"/api/runs/{study['runs'][1]['id']}/promotion?detection_rate=0.5").json()
    assert plan["snapshot_number"] == 1
    # No indication that rests on the newer scores of 0.4 could reach this.
    assert plan["threshold"] > 0.5


def test_a_snapshot_that_has_no_scores_of_a_study_is_not_found(owner, study, newer):
    for url in (f"studies/{study['id']}", f"runs/{study['runs'][0]['id']}"):
        assert owner.get(f"/api/{url}?snapshot={newer.pk}").status_code == 404
