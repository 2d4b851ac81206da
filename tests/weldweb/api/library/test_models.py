import onnx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.projects.class_sets import add_class_set
from annotations.projects.managing import create_project
from annotations.storage.files import stored_files
from pipeline.detect.onnx.model import STARTER_MODEL
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.preprocess import Recipe
from tests.support.library import add_variant, variant_of_starter
from tests.support.ultralytics_exports import spot_finder
from weldweb.audit.models import Event
from weldweb.experiments.recipes import save_recipe
from weldweb.library.catalogue import find_model
from weldweb.library.classes import class_mapping


def upload(client, name, contents, **stated):
    body = {"name": name, "file": SimpleUploadedFile("model.onnx", contents), **stated}
    return client.post("/api/models", body, format="multipart")


def names(client):
    return [each["name"] for each in client.get("/api/models").json()["results"]]


def test_every_account_has_the_starter_and_nobody_can_remove_it(client_as):
    admin = client_as(None, is_admin=True)
    (starter,) = admin.get("/api/models").json()["results"]
    assert (starter["name"], starter["source"]) == ("starter", "starter")
    assert starter["pictures_known"]
    assert starter["has_weights"]
    assert not starter["can_remove"]
    assert "can't be removed" in admin.delete(f"/api/models/{starter['id']}").json()["detail"]
    assert admin.get(f"/api/models/{starter['id']}").json() == starter


@pytest.mark.slow
def test_an_ultralytics_export_is_added_with_what_is_stated(owner, project, client_as):
    save_recipe(project, "gentle", Recipe("clahe", clahe_clip=1.5))
    stated = {"recipe": "gentle", "project": project.pk, "scale": 0.5, "tile_px": 320}
    added = upload(owner, "Spots", spot_finder(), **stated).json()
    assert added["class_names"] == ["dark spot", "light spot"]
    assert (added["recipe"]["clahe_clip"], added["scale"], added["tile_px"]) == (1.5, 0.5, 320)
    assert (added["added_by"], added["pictures_known"]) == ("owner", False)
    assert not added["has_weights"]
    assert names(client_as(None)) == ["Spots", "starter"]
    event = Event.objects.get(action="Added a model")
    assert (event.subject, event.details[0]["value"]) == ("model Spots", added["sha256"])
    again = upload(owner, "Again", spot_finder(), **stated)
    assert again.json()["detail"] == "The library has this model already, as 'Spots'."


def with_external_data():
    graph = onnx.load(STARTER_MODEL)
    graph.graph.initializer[0].data_location = onnx.TensorProto.EXTERNAL
    return graph.SerializeToString()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (STARTER_WEIGHTS.read_bytes, "pickled weights"),
        (lambda: STARTER_MODEL.read_bytes()[:5000], "not an ONNX file"),
        (with_external_data, "external data"),
        (lambda: variant_of_starter(trained_on={"format": 1}), "training pictures is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason_and_leaves_nothing(owner, contents, reason):
    assert names(owner) == ["starter"]
    before = list(stored_files("models"))
    answer = upload(owner, "Bad", contents())
    assert answer.status_code == 400
    assert reason in answer.json()["detail"]
    assert (names(owner), list(stored_files("models"))) == (["starter"], before)


def test_a_file_past_the_limit_is_refused_unread(owner, monkeypatch):
    monkeypatch.setattr("weldweb.library.adding.MAX_FILE_BYTES", 2**20)
    assert "limit of 1 MiB" in upload(owner, "Big", bytes(2**20 + 1)).json()["detail"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"name": "STARTER"}, "called 'STARTER' already"),
        ({"name": "straße"}, "already"),
        ({"name": "New", "scale": 100}, "The scale must be from"),
        ({"name": "New", "recipe": "sharp"}, "There is no recipe 'sharp'"),
    ],
)
def test_names_are_unique_in_any_case_and_what_is_stated_is_checked(owner, body, reason):
    add_variant("STRASSE")
    assert reason in upload(owner, contents=b"x", **body).json()["detail"]


def test_another_projects_recipes_and_classes_are_out_of_reach(owner, project):
    theirs, starter = create_project("Theirs"), find_model("starter")
    assert upload(owner, "New", b"x", recipe="raw", project=theirs.pk).status_code == 404
    ids = [theirs.classes.first().pk] * len(starter.class_names)
    address = f"/api/projects/{project.pk}/models/{starter.pk}/classes"
    assert "no such class" in owner.put(address, {"class_ids": ids}).json()["detail"]


def test_whoever_added_a_model_or_an_administrator_removes_it(owner, client_as):
    teammate, admin = client_as("reviewer"), client_as(None, is_admin=True)
    first, second = (add_variant(f"m{n}", n / 2, teammate.user.pk) for n in (1, 2))
    assert not owner.get(f"/api/models/{first.pk}").json()["can_remove"]
    assert owner.delete(f"/api/models/{first.pk}").status_code == 403
    assert teammate.delete(f"/api/models/{first.pk}").status_code == 204
    assert teammate.delete(f"/api/models/{first.pk}").status_code == 404
    assert admin.delete(f"/api/models/{second.pk}").status_code == 204
    assert names(owner) == ["starter"]
    starter = find_model("starter")
    assert all(starter.sha256[:16] in file.name for file in stored_files("models"))
    removals = Event.objects.filter(action="Removed a model", project_id=None)
    assert {(each.actor, each.subject) for each in removals} == {
        ("reviewer", "model m1"),
        ("outsider", "model m2"),
    }


def test_classes_with_other_names_go_by_their_kind(project):
    add_class_set(project, "iso-6520-1")
    starter, names = find_model("starter"), dict(project.classes.values_list("pk", "name"))
    ours = map(names.get, class_mapping(starter, project))
    mapped = dict(zip(starter.class_names, ours, strict=True))
    wanted = {"pore": "gas pore", "tungsten": "tungsten inclusion", "crack": None}
    assert mapped.items() >= wanted.items()


def test_classes_go_by_name_until_they_are_mapped(owner, project):
    starter = find_model("starter")
    count, address = len(starter.class_names), f"/api/projects/{project.pk}/models/{starter.pk}"
    name = starter.class_names[1].upper().replace("_", " ")
    added = owner.post(f"/api/projects/{project.pk}/classes", {"name": name}).json()["id"]
    mapping = owner.get(f"{address}/classes").json()
    black, white, _ = project.classes.values_list("pk", flat=True)
    mapped = dict(zip(mapping["class_names"], mapping["class_ids"], strict=True))
    assert [mapped["pore"], mapping["class_ids"][1], mapped["tungsten"]] == [black, added, white]

    mapping["class_ids"] = [added, black, black, *[None] * (count - 3)]
    assert owner.put(f"{address}/classes", mapping).json() == mapping
    assert (
        "2 are mapped" in owner.put(f"{address}/classes", {"class_ids": [None] * 2}).data["detail"]
    )
    owner.delete(f"/api/classes/{added}")
    assert owner.get(f"{address}/classes").json()["class_ids"][:3] == [None, black, black]
