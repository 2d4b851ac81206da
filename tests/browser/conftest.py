"""Chromium against a real server with real workers. The front end must be built first."""

import os
import shutil
import uuid
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.films import write_files, yolo_dataset
from tests.support.installation import PASSWORD, Installation, Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not installed, and CHROMIUM names no other path.")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        # An emulated GPU costs more than drawing without one.
        yield playwright.chromium.launch(executable_path=chromium, args=[*quiet, "--disable-gpu"])


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """Shared by the tests, with the administrator `admin`."""
    running = Server(Installation(tmp_path_factory.mktemp("server") / "home")).start()
    yield running.create_first_account()
    running.stop()


@pytest.fixture
def open_page(browser):
    """Opens a page in a browser profile of its own, signed in if a user is named."""
    contexts, errors = [], []

    def refused(response):
        """Whatever a test does, the front end must send only fields that the API knows."""
        with suppress(Error):  # The page may have gone.
            if "There is no such field" in response.text():
                errors.append(f"{response.url}: {response.text()}")

    def open_page(server, username=None):
        context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
        contexts.append(context)
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("response", lambda response: response.status == 400 and refused(response))
        if username:
            account = {"username": username, "password": PASSWORD}
            assert context.request.post("/api/session", data=account).ok
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page, server):
    return open_page(server, "admin")


@pytest.fixture
def make_project(server, tmp_path):
    """Imports files, by default five labelled films. Gives the project, with its `films`."""

    def make_project(files=None, by_command=False):
        made = server.api("POST", "projects", {"name": f"project {uuid.uuid4().hex[:6]}"})
        files = files or yolo_dataset()
        if by_command:  # Slower, but then the labels are nobody's.
            folder = write_files(tmp_path / made["name"], files)
            server.installation.run("import", folder, "--project", made["name"], "--polarity=film")
        else:
            server.import_files(made["id"], files)
        project = server.api("GET", f"projects/{made['id']}")
        return project | {"films": server.api("GET", f"projects/{project['id']}/films")["results"]}

    return make_project


@pytest.fixture
def add_member(server):
    """Makes an account with a role in a project, and gives its user name."""

    def add_member(project, role):
        username = f"{role}-{uuid.uuid4().hex[:6]}"
        server.api("POST", "users", {"username": username, "password": PASSWORD})
        server.api(
            "POST", f"projects/{project['id']}/members", {"username": username, "role": role}
        )
        return username

    return add_member
