import csv
import io

import pytest

from annotations.models import Project
from tests.support.installation import PASSWORD
from tests.support.routes import fields_in, inputs_of, operations, schema
from tests.support.site import box
from weldweb.api.audit_rules import NO_RULE, ROWS, RULES, Rule
from weldweb.audit.models import Event
from weldweb.cli import audit, password


def story(client, url, **query):
    """Oldest first."""
    return [
        (e["actor"], e["action"], e["subject"], *(tuple(d.values()) for d in e["details"]))
        for e in reversed(client.get(url, query).json()["results"])
    ]


def test_every_writing_route_has_a_rule_that_fits_it_and_keeps_no_secret():
    named = {
        f"{method} {path.removeprefix('/api/')}": (method, path) for method, path in operations()
    }
    assert {name for name in named if not name.startswith("GET")} <= {*RULES, *NO_RULE} <= {*named}
    for name, rule in RULES.items():
        method, path = named[name]
        assert "{id}" not in path or path.split("/")[2] in ROWS, name
        if isinstance(rule, Rule):
            answers = schema()["paths"][path][method.lower()]["responses"].values()
            answered = dict(fields_in(list(answers)))
            assert set(rule.keeps.split()) <= {*answered, *dict(inputs_of(method, path))}, name
            assert not any(word in rule.keeps for word in ("password", "secret", "token")), name
            assert not rule.makes or "id" in answered, name


def test_a_projects_log_tells_who_changed_what(owner, client_as, project, film):
    url, ann = f"/api/projects/{project.pk}", client_as(None, "ann")
    member = owner.post(f"{url}/members", {"username": "ann", "role": "viewer"}).json()
    assert ann.delete(f"/api/films/{film.pk}").status_code == 403
    owner.patch(f"/api/members/{member['id']}", {"role": "reviewer"})
    labels = {"base_revision": 0, "is_read": True, "boxes": [box(film)]}
    assert ann.put(f"/api/films/{film.pk}/labels", labels).status_code == 200
    ann.post(f"/api/films/{film.pk}/review", {"verdict": "approved", "revision": 1})
    ann.post(f"{url}/films", {"ids": [film.pk], "binned": True})
    owner.delete(f"/api/classes/{project.classes.last().pk}")
    owner.patch(url, {"name": "Hull 8", "blind_test_films": True})
    owner.delete(f"/api/members/{member['id']}")
    assert story(owner, f"{url}/audit") == [
        ("owner", "Added a member", "member ann", ("role", "viewer")),
        ("owner", "Changed a role", "member ann", ("role", "viewer", "reviewer")),
        ("ann", "Approved a film", "film a.png", ("revision", "1")),
        ("ann", "Moved films to the bin", "project Hull 7", ("films", "a.png")),
        ("owner", "Deleted a class", "class white defect"),
        ("owner", "Changed the project", "project Hull 7", ("name", "Hull 7", "Hull 8")),
        ("owner", "Removed a member", "member ann"),
    ]
    newest = owner.get(f"{url}/audit").json()["results"][0]
    assert (newest["via"], newest["address"]) == ("token tests", "127.0.0.1")
    for query, count in [
        ({"topic": "members"}, 3),
        ({"actor": "ann"}, 2),
        ({"search": "ANN reviewer"}, 1),
        ({"since": newest["at"]}, 1),
        ({"before": newest["at"]}, 6),
    ]:
        assert len(story(owner, f"{url}/audit", **query)) == count


def test_administrators_see_accounts_but_no_project_and_no_secret(
    owner, client_as, stranger, project, monkeypatch
):
    admin = client_as(None, "admin", is_admin=True)
    invitation = owner.post(f"/api/projects/{project.pk}/invitations", {"role": "viewer"}).json()
    account = {"username": "ann", "password": PASSWORD}
    stranger.post("/api/session", {"username": PASSWORD, "password": "wrong"})
    stranger.post("/api/session", {"username": "admin", "password": "wrong"})
    stranger.post("/api/invitations/accept", {"secret": invitation["secret"], "account": account})
    stranger.delete("/api/session", headers={"X-CSRFToken": stranger.cookies["csrftoken"].value})
    stranger.post("/api/session", account)
    token = owner.post("/api/tokens", {"name": "script"}).json()
    admin.patch(f"/api/users/{owner.user.pk}", {"is_admin": True})
    joined = story(owner, f"/api/projects/{project.pk}/audit")[-1]
    assert joined[:2] + joined[3:] == ("ann", "Joined", ("role", "viewer"), ("invited by", "owner"))
    monkeypatch.setattr("typer.prompt", lambda *_, **__: PASSWORD)
    password.run("Owner")
    assert story(admin, "/api/audit") == [
        ("", "Failed a password check", "an unknown account"),
        ("", "Failed a password check", "account admin"),
        ("ann", "Created an account by invitation", "account ann"),
        ("ann", "Signed out", ""),
        ("ann", "Signed in", ""),
        ("owner", "Made a token", "token script"),
        ("admin", "Changed an account", "account owner", ("is admin", "no", "yes")),
        ("", "Reset a password", "account owner"),
    ]
    stored = str(list(Event.objects.values()))
    assert not any(secret in stored for secret in (PASSWORD, token["secret"], invitation["secret"]))


def test_the_log_outlives_what_it_names_and_is_safe_in_a_spreadsheet(client_as, project, tmp_path):
    author, url = client_as("owner", "-1+1"), f"/api/projects/{project.pk}"
    author.patch(url, {"name": "=HYPERLINK(1)"})
    table = author.get(f"{url}/audit.csv").getvalue().decode("utf-8-sig")
    *_, row = csv.DictReader(io.StringIO(table))
    assert (row["actor"], row["details"]) == ("'-1+1", "name: Hull 7 → =HYPERLINK(1)")
    author.user.delete()
    Project.objects.all().delete()
    audit.run(tmp_path / "log.csv")
    assert "'=HYPERLINK(1),downloads,Downloaded the audit log" in (tmp_path / "log.csv").read_text()
    Project.objects.create(pk=project.pk, name="Another with its id")
    assert story(client_as("owner"), f"{url}/audit") == []


def test_events_cannot_be_changed_or_deleted(owner):
    owner.post("/api/tokens", {"name": "script"})
    events, event = Event.objects.all(), Event.objects.get()
    for tamper in (events.delete, event.delete, event.save, lambda: events.update(actor="")):
        with pytest.raises(TypeError, match="only ever added to"):
            tamper()
