import subprocess
import sys
import traceback

import httpx
import pytest

from tests.support.installation import REPOSITORY
from weldweb.client import ApiError, Client, UnreachableError, WeldwebError

TOKEN = "ww_" + "secret"
SESSION = httpx.Response(200, json={"user": {"username": "ada"}})


def failure_of(action):
    """The error, once it is sure that nothing printed of it holds the token."""
    with pytest.raises(WeldwebError) as caught:
        action()
    assert TOKEN not in "".join(traceback.format_exception(caught.value))
    return caught.value


def test_the_client_loads_neither_django_nor_pytorch():
    script = "import sys, weldweb.client; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY, text=True)
    assert "httpx" in loaded.split()
    assert not {"django", "torch", "celery", "ultralytics", "cv2"} & set(loaded.split())


def test_the_address_and_the_token_come_from_the_environment(serve, monkeypatch):
    heard = []
    url = serve(lambda request: heard.append(request.headers["Authorization"]) or SESSION)
    monkeypatch.setenv("WELDWEB_URL", f"{url}/api/")
    monkeypatch.setenv("WELDWEB_TOKEN", f"{TOKEN}\n")
    assert repr(Client()) == f"Client('{url}', username='ada')"
    assert heard == [f"Bearer {TOKEN}"]


@pytest.mark.parametrize("token", ["", f"{TOKEN}\nmore", f"{TOKEN} é"])
def test_a_token_that_cannot_be_sent_is_not_quoted(serve, token):
    url = serve(lambda _: SESSION)
    assert "API token" in str(failure_of(lambda: Client(url, token=token)))


@pytest.mark.parametrize(
    "form", ["", TOKEN, "{host}", "http://ada:" + TOKEN + "@{host}", "http://{host}x"]
)
def test_a_wrong_address_is_not_quoted(serve, form):
    url = form.format(host=serve(lambda _: SESSION).removeprefix("http://"))
    assert "address like" in str(failure_of(lambda: Client(url, token=TOKEN)))


def test_the_token_goes_to_no_other_server(serve):
    heard = []
    other = serve(lambda request: heard.append(request.path) or SESSION)
    pages = {
        "/api/session": SESSION,
        "/api/projects?page=1&page_size=500": httpx.Response(
            200, json={"results": [{"id": 1, "name": "A"}], "next": other}
        ),
        "/api/projects?page=2&page_size=500": httpx.Response(
            200, json={"results": [{"id": 1, "name": "A"}, {"id": 2, "name": "B"}], "next": None}
        ),
    }
    redirect = httpx.Response(307, headers={"Location": other})
    client = Client(serve(lambda request: pages.get(request.path, redirect)), token=TOKEN)
    assert [project.name for project in client.projects()] == ["A", "B"]
    assert f"redirects to {other}" in str(failure_of(lambda: client.project(1)))
    assert isinstance(failure_of(lambda: client.request("GET", other)), UnreachableError)
    assert heard == []


@pytest.mark.parametrize("answer", [None, httpx.Response(200, html="<p>A printer</p>")])
def test_what_is_no_weldweb_server_is_asked_once(serve, answer):
    heard = []
    url = serve(lambda request: heard.append(request.path) or answer)
    assert isinstance(failure_of(lambda: Client(url, token=TOKEN)), UnreachableError)
    assert len(heard) == 1


def test_reading_outlasts_a_restart(serve):
    answers = iter([SESSION, None, httpx.Response(502), httpx.Response(200, json={"a": 1})])
    assert Client(serve(lambda _: next(answers)), token=TOKEN).request("GET", "x") == {"a": 1}


def test_a_server_that_stays_away_is_given_up(serve):
    url = serve(lambda request: SESSION if "session" in request.path else httpx.Response(502))
    error = failure_of(Client(url, token=TOKEN, retry_seconds=0.05).projects)
    assert isinstance(error, ApiError)
    assert str(error) == f"{url} answered 502 Bad Gateway."
