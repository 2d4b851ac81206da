import pytest

from tests.support.installation import PASSWORD
from weldweb.accounts.models import ApiToken
from weldweb.accounts.users import first_account_token


def sign_in(client, username, password=PASSWORD):
    return client.post("/api/session", {"username": username, "password": password})


def test_the_first_account_needs_the_link_works_once_and_owns_waiting_projects(stranger, project):
    account = {"token": first_account_token(), "username": "first", "password": PASSWORD}
    assert stranger.get("/api/session").json()["needs_first_account"]
    assert stranger.post("/api/first-account", account | {"token": "guess"}).status_code == 400
    assert stranger.post("/api/first-account", account | {"password": "short"}).status_code == 400
    assert stranger.post("/api/first-account", account).json()["user"]["is_admin"]
    assert stranger.get(f"/api/projects/{project.pk}").json()["role"] == "owner"
    stranger.logout()
    assert stranger.post("/api/first-account", account | {"username": "second"}).status_code == 400


def test_a_session_needs_its_csrf_token_to_change_anything(stranger, owner):
    assert sign_in(stranger, "Owner").json()["user"]["username"] == "owner"
    assert stranger.post("/api/projects", {"name": "x"}).status_code == 403
    csrf = {"X-CSRFToken": stranger.cookies["csrftoken"].value}
    assert stranger.post("/api/projects", {"name": "x"}, headers=csrf).status_code == 201
    stranger.delete("/api/session", headers=csrf)
    assert stranger.get("/api/projects").status_code == 401


def test_a_form_on_another_site_cannot_sign_anyone_in(stranger, owner):
    form = {"username": "owner", "password": PASSWORD}
    assert stranger.post("/api/session", form, format="multipart").status_code == 415


def test_changing_a_password_needs_the_old_one(stranger, owner):
    change = {"old_password": PASSWORD, "new_password": "another long one"}
    assert owner.post("/api/password", change | {"old_password": "wrong"}).status_code == 400
    assert owner.post("/api/password", change).status_code == 204
    assert sign_in(stranger, "owner", "another long one").status_code == 200
    assert owner.get("/api/projects").status_code == 200


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(stranger, owner):
    made = owner.post("/api/tokens", {"name": "script"}).json()
    assert made["secret"] not in f"{owner.get('/api/tokens').content} {ApiToken.objects.values()}"
    stranger.credentials(HTTP_AUTHORIZATION=f"Bearer {made['secret']}")
    assert stranger.get("/api/projects").status_code == 200
    owner.delete(f"/api/tokens/{made['id']}")
    assert stranger.get("/api/projects").status_code == 401


def test_an_administrator_can_close_any_account_but_the_last_administrators(client_as, owner):
    admin = client_as(None, "admin", is_admin=True)
    assert admin.patch(f"/api/users/{owner.user.pk}", {"is_active": False}).status_code == 200
    assert owner.get("/api/projects").status_code == 401
    assert admin.patch(f"/api/users/{admin.user.pk}", {"is_admin": False}).status_code == 400
    assert admin.get("/api/users").json()["count"] == 2


@pytest.mark.parametrize("change", [{"password": "another long one"}, {"is_active": False}])
def test_a_reset_or_closing_ends_tokens_and_sessions_for_good(client_as, owner, stranger, change):
    admin, url = client_as(None, "admin", is_admin=True), f"/api/users/{owner.user.pk}"
    sign_in(stranger, "owner")
    admin.patch(url, {"is_admin": True})
    assert [client.get("/api/projects").status_code for client in (owner, stranger)] == [200, 200]
    admin.patch(url, change)
    admin.patch(url, {"is_active": True})
    assert [client.get("/api/projects").status_code for client in (owner, stranger)] == [401, 401]


def test_pages_files_and_errors_have_the_content_security_policy(stranger):
    sidecar = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui.css"
    for url in ("/projects/1", "/api/docs", "/api/nothing", sidecar):
        assert "default-src 'self'" in stranger.get(url)["Content-Security-Policy"]
