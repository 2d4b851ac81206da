"""Finding and working the controls that many pages share."""

import uuid

from playwright.sync_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def film_cards(page):
    return page.get_by_role("list", name="Films").get_by_role("listitem")


def submit_dialog(page, action, fields=None):
    dialog = page.get_by_role("dialog")
    for label, value in (fields or {}).items():
        dialog.get_by_label(label, exact=True).fill(value)
    button(dialog, action).click()
    expect(dialog).to_have_count(0)


def sign_in(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    button(page, "Sign in").click()


def open_new_project(page, server):
    project = server.api("POST", "projects", {"name": f"project {uuid.uuid4().hex[:6]}"})
    page.goto(f"/projects/{project['id']}")
    expect(page.get_by_text("Drop films, a folder or a zip here")).to_be_visible()
    return project


def import_folder(page, folder):
    page.locator("input[webkitdirectory]").set_input_files(folder)
    page.get_by_role("radio", name="Film", exact=True).check()
    submit_dialog(page, "Import")
