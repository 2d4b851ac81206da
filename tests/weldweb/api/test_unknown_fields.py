"""Walks every route in the schema with a field that it doesn't take."""

import re

import pytest
from django.db import transaction
from django.test import Client

from tests.support.films import noise_png
from tests.support.routes import one_of_everything, operations, schema
from tests.support.site import box, save
from weldweb.api.assistance.proposals import ModelProposalSerializer

UNKNOWN = {"epochs": 3}


def resolved(part):
    while inner := part.get("$ref") or part.get("allOf"):
        is_name = isinstance(inner, str)
        part = schema()["components"]["schemas"][inner.split("/")[-1]] if is_name else inner[0]
    return part


def bodies_for(part):
    """For each object that the schema describes, a body with the unknown field in that object."""
    part = resolved(part)
    if "items" in part:
        yield from ((f"0.{name}", [body]) for name, body in bodies_for(part["items"]))
    elif "properties" in part:
        yield "epochs", UNKNOWN
        for own, inner in part["properties"].items():
            yield from ((f"{own}.{name}", {own: body}) for name, body in bodies_for(inner))


@pytest.fixture
def call(project, client_as):
    client = client_as("owner", is_admin=True)
    rows = one_of_everything(project, client.user)
    # A second reader is turned away from labels before the body is read.
    project.readings.update(stage="finished")

    def call(method, path, query="", body=None, format="json"):
        url = path.replace("{picture}", "film").replace("{recipe}", "raw")
        if "{id}" in url:
            url = url.replace("{id}", str(rows[path.split("/")[2]].pk))
        content, content_type = client._encode_data(body, format)
        with transaction.atomic():
            url = re.sub(r"\{\w+\}", "0", url) + query
            response = client.generic(method, url, content, content_type)
            transaction.set_rollback(True)
        return response.json().get("fields", {}) if response.status_code == 400 else {}

    return call


def test_every_route_refuses_an_unknown_field_in_its_query_and_at_any_depth_of_its_body(call):
    for method, path in operations():
        assert list(call(method, path, "?epochs=3")) == ["epochs"], (method, path)
        operation = schema()["paths"][path][method.lower()]
        content = operation.get("requestBody", {}).get("content", {})
        format = "multipart" if "multipart/form-data" in content else "json"
        bodies = [each for own in content.values() for each in bodies_for(own["schema"])]
        for name, body in bodies or [("epochs", UNKNOWN)]:
            [message] = call(method, path, body=body, format=format).get(name, [""])
            assert message.startswith("There is no such field."), (method, path, name)


def test_every_route_takes_the_query_that_it_documents_and_only_lists_take_pages(call):
    for method, path in operations():
        parameters = schema()["paths"][path][method.lower()].get("parameters", [])
        documented = {each["name"] for each in parameters if each["in"] == "query"}
        # A value that is empty counts as not given.
        refused = call(method, path, "?" + "&".join(f"{name}=" for name in documented | {"page"}))
        unknown = {name for name, [message] in refused.items() if "no such field" in message}
        assert unknown == {"page"} - documented, (method, path)


def test_a_study_with_a_setting_that_it_lacks_is_not_started(owner, project):
    response = owner.post(f"/api/projects/{project.pk}/studies", {"preset": "smoke", "epochs": 3})
    assert response.status_code == 400
    refusal, _, fields = response.json()["detail"].partition(" The fields here are ")
    assert refusal == "Epochs: There is no such field."
    assert {"detector", "preset", "settings", "seeds"} <= set(fields.split(", "))
    assert not project.studies.exists()


def test_a_name_that_is_given_twice_is_refused(owner, project, tmp_path):
    response = owner.get(f"/api/projects/{project.pk}/films?split=val&split=test")
    assert response.json() == {
        "detail": "Split: Give it only once.",
        "fields": {"split": ["Give it only once."]},
    }
    batch = owner.post(f"/api/projects/{project.pk}/imports").json()["id"]
    (tmp_path / "a.png").write_bytes(noise_png(0))
    with (tmp_path / "a.png").open("rb") as one, (tmp_path / "a.png").open("rb") as other:
        response = owner.post(f"/api/imports/{batch}/files", {"file": [one, other]}, "multipart")
    assert response.json()["detail"] == "File: Give it only once."


def test_a_route_with_no_body_takes_an_empty_one(owner, film):
    url, browser = f"/api/films/{film.pk}/restore", Client()
    browser.force_login(owner.user)
    assert [owner.post(url, body).status_code for body in (None, {}, [1])] == [200, 200, 400]
    assert browser.post(url).status_code == 200


def test_labels_and_proposals_may_be_saved_as_they_were_read(owner, project, film):
    save(film, [box(film, "a")])
    url = f"/api/films/{film.pk}/labels"
    read = owner.get(url).json()
    saved = owner.put(url, read | {"base_revision": read["number"]}).json()
    assert saved["boxes"] == read["boxes"]

    [listed] = owner.get(f"/api/projects/{project.pk}/boxes").json()["results"]
    proposal = dict.fromkeys(ModelProposalSerializer().fields) | box(film, "b", x=50)
    again = owner.put(url, saved | {"base_revision": saved["number"], "boxes": [listed, proposal]})
    assert again.json()["boxes"] == [box(film, "a"), box(film, "b", x=50)]

    owner.post(f"/api/projects/{project.pk}/boxes", {"boxes": [listed], "delete": True})
    assert owner.get(url).json()["boxes"] == [box(film, "b", x=50)]


def test_a_patch_may_repeat_what_it_cannot_change_but_not_alter_it(client_as, project, film):
    client, member = client_as("owner", is_admin=True), client_as("viewer")
    comment = client.post(f"/api/films/{film.pk}/comments", {"text": "Is this slag?"}).json()
    shown = client.get(f"/api/projects/{project.pk}").json()
    members = client.get(f"/api/projects/{project.pk}/members").json()["results"]
    users = client.get("/api/users").json()["results"]
    membership = next(each for each in members if each["user_id"] == member.user.pk)
    account = next(each for each in users if each["id"] == member.user.pk)
    for kind, read, change, fixed in [
        ("films", client.get(f"/api/films/{film.pk}").json(), {"weld": "W1"}, {"split": "test"}),
        ("projects", shown, {"name": "Hull 8"}, {"simulated": True}),
        ("classes", shown["classes"][0], {"name": "pore"}, {"index": 5}),
        ("members", membership, {"role": "labeller"}, {"username": "other"}),
        ("users", account, {"is_active": False}, {"username": "other"}),
        ("comments", comment, {"resolved": True}, {"text": "It is a pore."}),
    ]:
        url = f"/api/{kind}/{read['id']}"
        refusal = client.patch(url, read | fixed).json()
        assert refusal.get("fields") == {name: ["It can't be changed here."] for name in fixed}
        assert client.patch(url, read | change).json().items() >= change.items(), kind
