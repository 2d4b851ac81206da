import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from pipeline.pictures import encode_png
from tests.browser.controls import button
from tests.browser.labelling import BLACK, WHITE, expect_status, press, saved_boxes
from tests.browser.viewing import open_film
from tests.support.films import noise_png
from tests.support.installation import PASSWORD, wait_until


@pytest.fixture
def project(make_project):
    return make_project({f"{name}.png": noise_png(seed) for seed, name in enumerate("abc")})


@pytest.fixture
def film(project):
    return project["films"][0]


@pytest.fixture
def saved(server, project, film):
    return lambda: saved_boxes(server, project, film)


def test_draws_a_black_and_a_white_box_that_survive_a_reload(page, film, saved):
    pane = open_film(page, film)
    pane.drag((10, 10), (40, 30))
    press(page, "2")
    pane.drag((150, 80), (120, 60))
    pane.click(80, 50)
    expect_status(page, "Saved")
    assert saved() == [(10, 10, 30, 20, BLACK), (120, 60, 30, 20, WHITE)]

    page.reload()
    rows = page.get_by_role("list", name="Boxes").get_by_role("listitem")
    expect(rows).to_contain_text([BLACK, WHITE])
    assert pane.wait_until_sharp().overlay().any()
    press(page, "h")
    assert not pane.overlay().any()


def test_edits_a_box_and_undoes_gesture_by_gesture(page, film, saved):
    pane = open_film(page, film)
    pane.drag((10, 10), (40, 30))
    pane.drag((20, 20), (70, 40))
    pane.drag((92, 52), (102, 57))
    press(page, "Shift+ArrowRight", "ArrowUp", "2")
    expect_status(page, "Saved")
    assert saved() == [(70, 29, 40, 25, WHITE)]

    press(page, "Delete")
    expect_status(page, "Saved")
    assert saved() == []

    press(page, *["Control+z"] * 6, "Control+y")
    expect_status(page, "Saved")
    assert saved() == [(60, 30, 30, 20, BLACK)]


def test_a_box_survives_closing_the_tab_at_once(page, film, saved):
    open_film(page, film).drag((10, 10), (40, 30))
    page.close()
    assert wait_until(saved, 30) == [(10, 10, 30, 20, BLACK)]


def test_drafts_of_two_closed_tabs_are_saved_on_return_to_any_page(page, film, saved):
    context = page.context
    tabs = [open_film(tab, film) for tab in (page, context.new_page())]
    context.set_offline(True)
    for pane, x in zip(tabs, (10, 100), strict=True):
        pane.drag((x, 10), (x + 30, 30))
        expect_status(pane.page, "Not saved")
    for pane in tabs:
        pane.page.close()

    context.set_offline(False)
    again = context.new_page()
    again.goto("/")
    wait_until(lambda: again.evaluate("localStorage.length") == 0, 30)
    assert saved() == [(10, 10, 30, 20, BLACK), (100, 10, 30, 20, BLACK)]


def test_edits_made_while_the_server_is_down_are_saved_when_it_is_back(page, server, film, saved):
    pane = open_film(page, film)
    server.stop()
    try:
        pane.drag((10, 10), (40, 30))
        expect_status(page, "Not saved")
        pane.drag((20, 20), (30, 20))
    finally:
        server.start()
    expect_status(page, "Saved")
    assert saved() == [(20, 10, 30, 20, BLACK)]


def test_edits_are_saved_after_an_expired_login(page, film, saved):
    # Loading the next film ahead could meet the expiry first, and the dialog would block the drag.
    page.route(re.compile(rf"/api/films/(?!{film['id']}\b)"), lambda route: route.abort())
    pane = open_film(page, film)
    page.wait_for_load_state("networkidle")
    page.context.clear_cookies(name="sessionid")
    pane.drag((10, 10), (40, 30))
    dialog = page.get_by_role("dialog", name="Sign in again")
    dialog.get_by_label("Password").fill(PASSWORD)
    assert saved() == []
    press(page, "Enter")
    expect_status(page, "Saved")
    assert saved() == [(10, 10, 30, 20, BLACK)]


def test_two_people_merge_and_settle_a_clash(
    page, open_page, server, project, add_member, film, saved
):
    teammate = add_member(project, "labeller")
    mine, theirs = open_film(page, film), open_film(open_page(server, teammate), film)
    theirs.drag((10, 10), (40, 30))
    expect_status(theirs.page, "Saved")
    mine.drag((150, 10), (180, 30))
    expect(page.get_by_role("heading", name="2 boxes")).to_be_visible()

    theirs.drag((20, 20), (20, 70))
    expect_status(theirs.page, "Saved")
    mine.drag((20, 20), (70, 20))
    expect(page.get_by_role("alert")).to_contain_text(f"{teammate} changed a box")
    assert saved() == [(10, 60, 30, 20, BLACK), (150, 10, 30, 20, BLACK)]

    page.get_by_role("button", name="Keep both").click()
    expect_status(page, "Saved")
    assert [box[:2] for box in saved()] == [(10, 60), (60, 10), (150, 10)]


def test_marks_films_as_read_and_skips_them(page, server, project):
    first, second, third = project["films"]
    open_film(page, second)
    page.get_by_role("button", name="Mark as read").click()
    page.get_by_role("button", name="Previous film").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(first["name"])
    wait_until(lambda: server.api("GET", f"films/{second['id']}")["is_read"], 30)
    page.reload()
    expect(page.get_by_role("button", name="Next unread")).to_be_enabled()
    press(page, "Shift+R")
    expect(page.get_by_role("heading", level=1)).to_have_text(third["name"])
    wait_until(lambda: server.api("GET", f"films/{first['id']}")["is_read"], 30)
    expect(page.get_by_role("button", name="Next unread")).to_be_disabled()


def test_typing_a_weld_id_presses_no_shortcut(page, server, film):
    open_film(page, film)
    page.get_by_label("Weld", exact=True).clear()
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.keyboard.type("run 2\n")
    changed = server.api("GET", f"films/{film['id']}")
    assert (changed["weld"], changed["is_read"]) == ("run 2", False)


def test_flipping_the_polarity_asks_about_labels(page, film, saved):
    pane = open_film(page, film)
    before = pane.picture()
    pane.drag((10, 10), (40, 30))
    page.get_by_role("button", name="Flip the polarity").click()
    page.get_by_role("radio", name="Swap black and white").check()
    page.get_by_role("button", name="Flip the film").click()
    expect(page.get_by_role("list", name="Boxes")).to_contain_text(WHITE)
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert saved() == [(10, 10, 30, 20, WHITE)]
    assert np.array_equal(pane.wait_until_sharp().picture(), 255 - before)


def test_a_viewer_can_change_nothing(page, open_page, server, project, add_member, film, saved):
    open_film(page, film).drag((10, 10), (40, 30))
    expect_status(page, "Saved")

    pane = open_film(open_page(server, add_member(project, "viewer")), film)
    pane.click(20, 20)
    press(pane.page, "2", "Delete", "r")
    pane.drag((100, 50), (150, 80))
    expect(pane.page.get_by_text("View only")).to_be_visible()
    expect(pane.page.get_by_role("list", name="Boxes").get_by_role("listitem")).to_contain_text(
        [BLACK]
    )
    expect(pane.page.get_by_role("heading", name="1 box")).to_be_visible()
    expect(pane.page.get_by_role("button", name="Not read")).to_be_disabled()
    assert saved() == [(10, 10, 30, 20, BLACK)]


def test_auto_window_brings_out_values_that_eight_bits_would_lose(page, make_project):
    pixels = np.tile(np.linspace(0, 65535, 2000).astype(np.uint16), (100, 1))
    pixels[:, 600:1400] = 30000 + np.arange(800) % 16
    film = make_project({"faint.png": encode_png(pixels)})["films"][0]
    pane = open_film(page, film)
    assert len(np.unique(pane.picture())) <= 2
    press(page, "a")
    assert np.unique(pane.picture()).tolist() == list(range(0, 256, 17))


def test_labels_a_film_without_the_mouse(page, server, project, film, saved):
    server.api("PATCH", f"films/{film['id']}", {"mm_per_px": 0.1})
    open_film(page, film)
    x, y = film["width"] // 2 - 10, film["height"] // 2 - 10
    press(page, "b", "Shift+ArrowLeft", "Control+Shift+ArrowDown", "d", ".", "q", "d", "x")
    expect_status(page, "Saved")
    assert saved() == [
        (x - 10, y, 20, 30, BLACK),
        (x + 14, y, 20, 30, f"{WHITE}?"),
        (x + 38, y, 20, 30, "ignored"),
    ]
    expect(page.get_by_role("list", name="Boxes")).to_contain_text("2.00 × 3.00 mm")

    press(page, "Control+a", "Shift+ArrowUp", "Escape", "]", "}", "1", "Delete", "Control+z")
    press(page, "Control+z", "Control+y", "?")
    expect(page.get_by_role("dialog")).to_contain_text("Duplicate")
    press(page, "Escape")
    expect_status(page, "Saved")
    assert [box[1::3] for box in saved()] == [(y - 10, n) for n in (BLACK, f"{BLACK}?", "ignored")]


def test_a_click_proposes_a_box_and_only_accepting_makes_a_label(page, server, make_project):
    pixels = np.random.default_rng(0).normal(128, 2, (100, 200))
    pixels[40:50, 50:60] -= 60
    pixels[40:50, 140:150] += 60
    project = make_project({"two.png": encode_png(pixels.astype(np.uint8))})
    film = project["films"][0]
    pane = open_film(page, film)
    proposal = page.get_by_role("status", name="Proposal")
    pane.click(145, 45)
    expect(proposal).to_contain_text(WHITE)
    expect(page.get_by_role("heading", name="No boxes")).to_be_visible()
    press(page, "Enter")
    pane.click(55, 45)
    expect(proposal).to_contain_text(BLACK)
    pane.click(55, 45)
    expect(page.get_by_role("heading", name="2 boxes")).to_be_visible()
    expect_status(page, "Saved")
    black, white = saved_boxes(server, project, film)
    assert black == pytest.approx((50, 40, 10, 10, BLACK), abs=2)
    assert white == pytest.approx((140, 40, 10, 10, WHITE), abs=2)

    page.keyboard.down("Shift")
    pane.drag((20, 20), (180, 80))
    page.keyboard.up("Shift")
    expect(page.get_by_role("heading", name="2 of 2 boxes")).to_be_visible()


def test_a_link_selects_a_box_and_steps_within_its_filter(page, server, project, film):
    for each in project["films"][::2]:
        server.api("PATCH", f"films/{each['id']}", {"weld": "w 1"})
    box = {"id": "pore", "class_id": project["classes"][0]["id"], "x": 20, "y": 30}
    labels = {"base_revision": 0, "is_read": False, "boxes": [box | {"width": 8, "height": 6}]}
    server.api("PUT", f"films/{film['id']}/labels", labels)
    page.goto(f"/projects/{project['id']}/films/{film['id']}?weld=w+1&box=pore")
    expect(
        page.get_by_role("list", name="Boxes").get_by_role("button", pressed=True)
    ).to_be_visible()
    page.wait_for_url("**?weld=w+1&at=24,33,3")
    button(page, "Next film (N)").click()
    page.wait_for_url(f"**/films/{project['films'][2]['id']}?weld=w+1")
    expect(page.get_by_text("2 of 2")).to_be_visible()


def test_a_box_of_a_deleted_class_is_kept_until_it_has_another(page, server, project, film, saved):
    pane = open_film(page, film)
    page.wait_for_load_state("networkidle")
    server.api("DELETE", f"classes/{project['classes'][1]['id']}")
    press(page, "2")
    pane.drag((10, 10), (40, 30))
    expect(page.get_by_role("alert")).to_contain_text("kept in this browser")
    page.reload()
    expect(page.get_by_role("list", name="Boxes")).to_contain_text("Deleted class")
    press(page, "]", "1")
    expect_status(page, "Saved")
    assert saved() == [(10, 10, 30, 20, BLACK)]


def test_a_draft_in_a_binned_project_is_pointed_out_and_saved_later(
    page, server, project, film, saved
):
    pane = open_film(page, film)
    page.wait_for_load_state("networkidle")
    server.api("DELETE", f"projects/{project['id']}")
    pane.drag((10, 10), (40, 30))
    expect_status(page, "Not saved")
    page.goto("/")
    expect(page.get_by_text("The project is in the bin")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download").click()
    assert len(json.loads(download.value.path().read_text())["boxes"]) == 1
    server.api("POST", f"projects/{project['id']}/restore")
    button(page, "Try again").click()
    assert wait_until(saved, 30) == [(10, 10, 30, 20, BLACK)]
