import json
import socket
import subprocess
import sys
from http.client import HTTPConnection

import psutil
import pytest

from pipeline.errors import InputError
from tests.support.installation import PASSWORD, REPOSITORY, Installation, Server
from tests.support.services import free_ports
from weldweb.address import check_secret_key, public_address
from weldweb.cli import serve

URL = "https://welds.example.com"


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path / "home", WELDWEB_URL=URL)


@pytest.mark.slow
def test_djangos_deployment_check_is_clean(installation):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    environment = installation.environment | {"DJANGO_SETTINGS_MODULE": "weldweb.settings"}
    result = subprocess.run(command, cwd=REPOSITORY, env=environment, capture_output=True)
    assert b"no issues (2 silenced)" in result.stdout, result.stderr


@pytest.mark.slow
def test_a_server_behind_a_proxy(installation):
    server = Server(installation, "--no-worker")
    (server.port,) = free_ports(1)
    proxied = {"Host": "welds.example.com", "Origin": URL, "X-Forwarded-Proto": "https"}
    # The client wrote the first address, and the proxy the second.
    proxied |= {"X-Forwarded-For": "10.0.0.1, 192.0.2.7", "Content-Type": "application/json"}

    def send(path, headers, body=None):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return connection.getresponse()

    server.start()
    try:
        link, token = server.first_account_link.split("#")
        assert link == f"{URL}/welcome"
        assert send("/account", {}).headers["Location"] == f"{URL}/account"
        assert send("/api/health", {}).status != 301
        assert send("/api/session", proxied | {"Host": "other.example.com"}).status == 400
        account = {"token": token, "username": "admin", "password": PASSWORD}
        headers = send("/api/first-account", proxied, account).headers
        assert headers["Strict-Transport-Security"] == "max-age=31536000"
        assert ["; Secure" in cookie for cookie in headers.get_all("Set-Cookie")] == [True] * 3
        cookies = dict(
            line.split(";")[0].strip().split("=") for line in headers.get_all("Set-Cookie")
        )
        proxied["Cookie"] = "; ".join(map("=".join, cookies.items()))
        proxied["X-CSRFToken"] = cookies["csrftoken"]
        assert send("/api/tokens", proxied | {"Origin": f"{URL}.net"}, {"name": "x"}).status == 403
        assert send("/api/tokens", proxied, {"name": "x"}).status == 201
        assert json.load(send("/api/audit", proxied))["results"][0]["address"] == "192.0.2.7"
    finally:
        server.stop()


@pytest.mark.slow
def test_a_server_that_lets_others_in_answers_only_to_its_own_names(tmp_path):
    installation = Installation(tmp_path / "home", WELDWEB_URL="http://welds.example.com")
    server = Server(installation, "--no-worker", "--host", "0.0.0.0")
    (server.port,) = free_ports(1)
    server.start()

    def status_as(host):
        connection = HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", "/api/session", headers={"Host": f"{host}:{server.port}"})
        return connection.getresponse().status

    interfaces = [each for own in psutil.net_if_addrs().values() for each in own]
    known = ["localhost", "welds.example.com", socket.gethostname(), socket.getfqdn()]
    known += [each.address for each in interfaces if each.family == socket.AF_INET]
    foreign = ["other.example.com", f"{socket.gethostname()}.example.com", "203.0.113.9"]
    try:
        assert [host for host in known + foreign if status_as(host) != 200] == foreign
    finally:
        server.stop()


def test_a_port_that_others_can_reach_needs_its_proxy_named(settings):
    assert serve.proxy_options("0.0.0.0") == {}
    settings.BEHIND_HTTPS = True
    with pytest.raises(InputError, match="WELDWEB_TRUSTED_PROXY"):
        serve.proxy_options("0.0.0.0")
    settings.TRUSTED_PROXY = "192.0.2.1"
    assert serve.proxy_options("0.0.0.0")["trusted_proxy"] == "192.0.2.1"


@pytest.mark.parametrize(
    ("written", "origin", "host"),
    [
        (" HTTPS://Welds.Example.com:443/", URL, "welds.example.com"),
        ("http://yard-pc:8000", "http://yard-pc:8000", "yard-pc"),
        ("https://[::1]:8443", "https://[::1]:8443", "[::1]"),
    ],
)
def test_the_address_is_written_as_browsers_send_it(monkeypatch, written, origin, host):
    monkeypatch.setenv("WELDWEB_URL", written)
    assert public_address() == (origin, host)


@pytest.mark.parametrize("written", ["welds.example.com", f"{URL}/weldweb", "ftp://welds"])
def test_a_bad_address_is_refused(monkeypatch, written):
    monkeypatch.setenv("WELDWEB_URL", written)
    with pytest.raises(InputError, match="WELDWEB_URL must be like"):
        public_address()


@pytest.mark.parametrize("key", ["a short key", "ab" * 40])
def test_a_weak_secret_key_is_refused(key):
    with pytest.raises(InputError, match="WELDWEB_SECRET_KEY needs"):
        check_secret_key(key)
