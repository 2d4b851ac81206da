import pytest

from annotations.projects.managing import project_named
from pipeline.errors import InputError
from tests.support.site import box, save


def test_a_new_project_has_a_black_and_a_white_class(owner):
    made = owner.post("/api/projects", {"name": "<b>x</b>"}).json()
    assert (made["name"], made["role"], made["film_count"]) == ("<b>x</b>", "owner", 0)
    assert [(each["name"], each["polarity"]) for each in made["classes"]] == [
        ("black defect", "black"),
        ("white defect", "white"),
    ]


def test_names_are_unique_whatever_their_case(owner):
    assert "already" in owner.post("/api/projects", {"name": "HULL 7"}).json()["detail"]


def test_counts_are_not_multiplied_by_members(owner, client_as, project, film):
    client_as("viewer")
    save(film, [box(film, "a"), box(film, "b")])
    seen = owner.get(f"/api/projects/{project.pk}").json()
    assert (seen["film_count"], seen["read_count"], seen["label_count"]) == (1, 1, 2)


def test_a_binned_project_comes_back_whole(owner, project, film):
    owner.delete(f"/api/projects/{project.pk}")
    assert owner.get(f"/api/films/{film.pk}").status_code == 404
    assert owner.get("/api/projects?binned=true").json()["count"] == 1
    assert owner.post(f"/api/projects/{project.pk}/restore").json()["film_count"] == 1


def test_only_a_class_that_no_revision_used_can_be_deleted(owner, project, film):
    black, white = project.classes.all()
    owner.post(f"/api/projects/{project.pk}/classes", {"name": "crack"})
    save(film, [box(film)])
    save(film, [])
    assert owner.delete(f"/api/classes/{black.pk}").status_code == 400
    assert owner.delete(f"/api/classes/{white.pk}").status_code == 204
    assert list(project.classes.values_list("index", "name")) == [(0, "black defect"), (1, "crack")]


def test_members_come_and_go_but_an_owner_stays(owner, client_as, project):
    teammate, url = client_as(None, "teammate"), f"/api/projects/{project.pk}"
    added = owner.post(f"{url}/members", {"username": "teammate", "role": "labeller"}).json()
    assert teammate.get(url).json()["role"] == "labeller"
    own = project.memberships.get(user=owner.user)
    assert owner.patch(f"/api/members/{own.pk}", {"role": "viewer"}).status_code == 400
    owner.delete(f"/api/members/{added['id']}")
    assert teammate.get(url).status_code == 404


@pytest.mark.parametrize(
    "body", ["{", "[]", '{"name": 1e999}x', "[" * 100_000, '{"name": "\\u0000"}']
)
def test_bad_json_gets_a_sentence(owner, body):
    response = owner.post("/api/projects", body, content_type="application/json")
    assert response.status_code == 400
    assert isinstance(response.json()["detail"], str)


def test_a_name_says_nothing_of_strangers_projects(client_as, owner, project):
    outsider = client_as(None)
    first = outsider.post("/api/projects", {"name": "Hull 7"})
    assert first.status_code == 201
    owner.post("/api/projects", {"name": "Secret"})
    url = f"/api/projects/{first.json()['id']}"
    assert outsider.patch(url, {"name": "secret"}).json()["name"] == "secret"
    assert owner.patch(f"/api/projects/{project.pk}", {"name": "secret"}).status_code == 400


def test_a_command_never_picks_between_namesakes(client_as, owner, project):
    theirs = client_as(None).post("/api/projects", {"name": "hull 7"}).json()["id"]
    with pytest.raises(InputError, match=f"'hull 7#{theirs}' .owned by outsider"):
        project_named("Hull 7")
    assert project_named(f"Hull 7#{theirs}").pk == theirs
    owner.delete(f"/api/projects/{project.pk}")
    assert project_named("Hull 7").pk == theirs


def test_disabling_an_only_owner_is_warned_of(client_as, owner, project):
    admin, viewer = client_as(None, "admin", is_admin=True), client_as("viewer")

    def warnings():
        return {
            row["username"]: row["warning"] for row in admin.get("/api/users").json()["results"]
        }

    assert "only owner of 1 project," in warnings()["owner"]
    assert warnings()["viewer"] == ""
    second = client_as("owner", "second")
    assert warnings()["owner"] == ""
    assert admin.patch(f"/api/users/{second.user.pk}", {"is_active": False}).json()["warning"] == ""
    disabled = admin.patch(f"/api/users/{owner.user.pk}", {"is_active": False}).json()
    assert "nobody can manage" in disabled["warning"]
    members = viewer.get(f"/api/projects/{project.pk}/members").json()["results"]
    assert [row["username"] for row in members if row["is_active"]] == ["viewer"]
