"""A model of the library, in use in a project."""

import functools

import pymupdf
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from pipeline.detect.onnx.adding import Stated, from_onnx
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.pictures import encode_png
from tests.support.installation import PASSWORD
from tests.support.library import spots_dataset, variant_of_starter
from tests.support.site import import_files, run_jobs, save
from tests.support.ultralytics_exports import spot_finder, spot_picture
from weldweb.library.catalogue import Candidate, remove_model, store
from weldweb.library.stored_names import stored_name

pytestmark = pytest.mark.slow


@functools.cache
def spots_file(**stated):
    return from_onnx(spot_finder(), Stated(**stated))


@pytest.fixture
def model(project):
    return store(Candidate.of(spots_file()), "spots", None)


@pytest.fixture
def new_film(project):
    import_files(project, {"new.png": encode_png(spot_picture([(100, 60)], light=[(204, 92)]))})
    return project.films.get(name="new.png")


def map_classes(client, project, model, *names):
    ids = [name and project.classes.get(name=f"{name} defect").pk for name in names]
    address = f"/api/projects/{project.pk}/models/{model.pk}/classes"
    assert client.put(address, {"class_ids": ids}).status_code == 200
    return ids


def use(client, project, name="spots", threshold=0.5):
    body = {"model": name, "threshold": threshold}
    return client.post(f"/api/projects/{project.pk}/promotions", body)


def offer(client, film):
    client.post(f"/api/films/{film.pk}/proposals")
    run_jobs()
    return client.post(f"/api/films/{film.pk}/proposals").json()


def places(offered):
    return sorted((p["x"] + 8, p["y"] + 8, p["class_id"]) for p in offered["proposals"])


def signed_text(client, project, film):
    client.post(f"/api/projects/{project.pk}/inspections", {"films": [film.pk]})
    save(film, [each | {"uncertain": False} for each in offer(client, film)["proposals"]])
    weld = client.get(f"/api/inspections/{film.inspection.pk}").json()
    body = {"version": weld["version"], "decision": "rejected", "reader": "A", "password": PASSWORD}
    verdict = client.post(f"/api/inspections/{weld['id']}/verdict", body).json()
    pdf = client.get(f"/api/verdicts/{verdict['id']}/report.pdf").getvalue()
    return " ".join(" ".join(page.get_text() for page in pymupdf.open(stream=pdf)).split())


def test_it_proposes_in_a_project_with_no_labels(owner, project, model, new_film):
    assert "Map them first" in use(owner, project).json()["detail"]
    assert "no model called" in use(owner, project, "other").json()["detail"]
    black, white = map_classes(owner, project, model, "black", "white")
    promotion = use(owner, project).json()
    assert (promotion["name"], promotion["run"]) == ("model spots", None)
    assert [promotion[key] for key in ("detection_rate", "validation", "test")] == [None] * 3
    assert promotion["caveats"][0].startswith("No detection rate was measured")

    # What is in use keeps the mapping that it was promoted with.
    map_classes(owner, project, model, "white", None)
    offered = offer(owner, new_film)
    assert places(offered) == [(100, 60, black), (204, 92, white)]
    assert (offered["model"], offered["threshold"]) == ("model spots", 0.5)
    new_film.refresh_from_db()
    assert new_film.informativeness > 0
    save(new_film, [offered["proposals"][0] | {"uncertain": False}], is_read=False)
    (origin,) = owner.get(f"/api/films/{new_film.pk}/origins").json()
    assert (origin["kind"], origin["proposer"], origin["run"]) == ("model", "model spots", None)

    assert "not shown: light spot" in use(owner, project).json()["caveats"][1]
    # The light spot now has the segmenter's box, and not the model's.
    dark, light = places(offer(owner, new_film))
    assert (dark, light[2]) == ((100, 60, white), white)
    assert light[:2] != (204, 92)


def test_a_scripts_proposals_join_the_models_but_not_its_indications(
    owner, project, model, new_film
):
    black, _ = map_classes(owner, project, model, "black", "white")
    use(owner, project)
    box = {"y": 52, "width": 16, "height": 16, "class_id": black, "score": 0.4}
    body = {"source": "mine", "boxes": [box | {"x": 93}, box | {"x": 10}]}
    owner.put(f"/api/films/{new_film.pk}/proposals", body)
    own = ["model spots"] * 2
    assert sorted(p["proposer"] for p in offer(owner, new_film)["proposals"]) == ["mine", *own]
    owner.post(f"/api/projects/{project.pk}/inspections", {"films": [new_film.pk]})
    assert [p["proposer"] for p in offer(owner, new_film)["proposals"]] == own


def test_a_verdict_names_it_and_says_that_nothing_was_measured(owner, project, model, new_film):
    map_classes(owner, project, model, "black", "white")
    use(owner, project)
    text = signed_text(owner, project, new_film)
    for fact in ("Model spots of the library", model.sha256, "0.5, set by a person"):
        assert fact in text
    assert "No detection rate was measured" in text
    assert "Model spots gave 2 indications, and 0 dismissed" in text


def test_once_scored_its_threshold_is_chosen_on_validation_films(owner, project, model, new_film):
    import_files(project, spots_dataset())
    black, white = map_classes(owner, project, model, "black", "white")
    snapshot = owner.post(f"/api/projects/{project.pk}/snapshots").json()
    run = owner.post(f"/api/snapshots/{snapshot['id']}/library-models", {"model": "spots"}).json()
    address, rate = f"/api/runs/{run['id']}/promotion", {"detection_rate": 1}
    listing = f"/api/projects/{project.pk}/promotable-runs"
    assert owner.get(listing).json()["results"] == []
    assert "only once it is scored" in owner.post(address, rate).json()["detail"]
    run_jobs()
    assert owner.get(listing).json()["results"] == [
        {"run": run["id"], "library_model": model.pk, "snapshot_number": 1}
    ]

    # The rate holds for the mapping that was scored.
    map_classes(owner, project, model, None, "black")
    assert "not listed yet" in owner.post(address).json()["detail"]
    owner.post(f"/api/runs/{run['id']}/indications")
    run_jobs()
    promotion = owner.post(address).json()
    assert (promotion["library_model"], promotion["snapshot_number"]) == (model.pk, 1)
    assert (promotion["validation"]["hits"], promotion["test"]["hits"]) == (3, 9)
    assert promotion["threshold"] == 0.3
    assert any("which pictures the model trained on" in each for each in promotion["caveats"])

    tested = project.films.filter(split="test").first()
    save(tested, [], is_read=False)
    assert offer(owner, tested)["state"] == "blind"
    assert not tested.searches.exists()
    text = signed_text(owner, project, new_film)
    assert "9 of 9 labelled defects found" in text
    assert "for at most 1 false call per" in text
    assert places(offer(owner, new_film)) == [(100, 60, black), (204, 92, white)]
    retraining = owner.post(f"/api/projects/{project.pk}/retraining").json()
    assert owner.get(f"/api/studies/{retraining['study']}").json()["detector"] == "yolo"


def test_a_new_scale_means_a_new_search(owner, project):
    finer = spot_picture([(100, 60)]).repeat(2, axis=0).repeat(2, axis=1)
    import_files(project, {"fine.png": encode_png(finer)})
    film, model = project.films.get(), store(Candidate.of(spots_file(mm_per_px=0.1)), "spots", None)
    map_classes(owner, project, model, "black", None)
    use(owner, project)
    project.promotions.update(speck_mm=None)  # As it was stored before indications.
    assert {each["width"] for each in offer(owner, film)["proposals"]} == {16}
    owner.patch(f"/api/films/{film.pk}", {"mm_per_px": 0.05})
    assert [each["width"] for each in offer(owner, film)["proposals"]] == [32]


def test_it_outlasts_its_removal_but_not_damage(owner, project, model, new_film):
    map_classes(owner, project, model, "black", "white")
    use(owner, project)
    remove_model(model)
    assert offer(owner, new_film)["model"] == f"model spots ({model.sha256[:8]})"
    assert use(owner, project).status_code == 400

    default_storage.save(stored_name(model.sha256, model.sha256, ".onnx"), ContentFile(b"other"))
    import_files(project, {"later.png": encode_png(spot_picture())})
    later = project.films.get(name="later.png")
    job = owner.post(f"/api/films/{later.pk}/proposals").json()["job"]
    run_jobs()
    assert "is damaged" in owner.get(f"/api/jobs/{job['id']}").json()["error"]


def test_retraining_starts_from_it_if_it_has_weights(owner, project):
    import_files(project, spots_dataset())
    onnx = variant_of_starter(recipe={"method": "typical"})
    model = store(Candidate.of(onnx, STARTER_WEIGHTS.read_bytes()), "yard", None)
    map_classes(owner, project, model, *["black"] * len(model.class_names))
    use(owner, project, "yard")
    first, again = (owner.post(f"/api/projects/{project.pk}/retraining").json() for _ in range(2))
    assert (first["id"], first["recipe"]) == (again["id"], "typical")
    assert project.studies.get().start_from == model
