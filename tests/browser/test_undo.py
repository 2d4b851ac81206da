"""One history for all that is done on a page."""

import pytest
from playwright.sync_api import expect

from tests.browser.controls import button, submit_dialog
from tests.browser.labelling import BLACK, expect_state, expect_status, press, saved_boxes
from tests.browser.viewing import open_film
from tests.support.films import pores_png


@pytest.fixture
def project(make_project):
    return make_project({"a.png": pores_png(0)})


@pytest.fixture
def film(project):
    return project["films"][0]


def test_the_read_mark_the_submission_the_region_and_a_box_are_undone_in_turn(
    page, server, project, film
):
    url = f"films/{film['id']}"
    open_film(page, film).drag((10, 10), (40, 30))
    server.api("PUT", f"{url}/region", {"points": [[0, 0], [90, 0], [90, 90]]})
    page.evaluate("dispatchEvent(new Event('focus'))")
    press(page, "w")
    button(page, "Whole film").click()
    button(page, "Done").click()
    for key, state in [
        ("Shift+S", "Submitted"),
        ("r", "Not read"),
        ("Control+z", "Submitted"),
        ("Control+z", "Not read"),
    ]:
        press(page, key)
        expect_state(page, state)
    press(page, "Control+z")
    expect(page.get_by_role("definition").filter(has_text="Edited")).to_be_visible()
    assert saved_boxes(server, project, film) == [(10, 10, 30, 20, BLACK)]
    press(page, "Control+z")
    expect_status(page, "Saved")
    assert saved_boxes(server, project, film) == []
    assert server.api("GET", f"{url}/review")["results"] == []


def test_dismissals_are_undone_in_turn_and_kept_while_offline(page, server, project, film):
    open_film(page, film)
    button(page, "Show proposals").click()
    expect(button(page, "Accept all")).to_be_visible()
    press(page, "j", "y", "Delete", "Control+z")
    expect_status(page, "Saved")
    assert len(saved_boxes(server, project, film)) == 1

    page.context.set_offline(True)
    press(page, "Delete", "Delete")
    expect_status(page, "Not saved")
    context = page.context
    page.close()
    context.set_offline(False)
    later = open_film(context.new_page(), film).page
    expect(button(later, "Bring back 2 dismissed")).to_be_visible()
    expect_status(later, "Saved")
    proposals = server.api("POST", f"films/{film['id']}/proposals")["proposals"]
    assert [each["dismissed"] for each in proposals[:4]] == [False, True, True, False]


def test_the_wall_undoes_a_deletion_but_not_over_a_teammate(page, server, make_project):
    project = make_project()
    boxes = f"projects/{project['id']}/boxes"
    black = project["classes"][0]["id"]
    third = server.api("POST", f"projects/{project['id']}/classes", {"name": "slag"})["id"]
    first = server.api("GET", f"{boxes}?class_id={black}")["results"][0]
    total = server.api("GET", boxes)["count"]
    page.goto(f"/projects/{project['id']}/labels")
    tiles = page.get_by_role("checkbox")
    tiles.filter(has_text=BLACK).first.click()
    press(page, "2")
    expect(page.get_by_text("1 label changed to white defect.")).to_be_visible()
    tiles.last.click()
    press(page, "Delete")
    submit_dialog(page, "Delete")
    expect(tiles).to_have_count(total - 1)

    picked = [{"film": first["film"], "id": first["id"]}]
    server.api("POST", boxes, {"boxes": picked, "class_id": third})
    press(page, "Control+z", "Control+z")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has changed a box")
    expect(tiles).to_have_count(total)
    assert server.api("GET", f"{boxes}?class_id={third}")["count"] == 1


def test_undo_takes_no_box_in_place_of_a_weld_id_or_a_scale(page, server, project, film):
    url = f"films/{film['id']}"
    pane = open_film(page, film)
    pane.drag((10, 10), (40, 30))
    field = page.get_by_label("Weld", exact=True)
    field.fill("W9")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        press(page, "Enter")
    press(page, "Control+z")
    expect(field).to_have_value("")
    assert server.api("GET", url)["weld"] == ""

    press(page, "m")
    pane.drag((50, 50), (90, 50))
    button(page, "Set the scale…").click()
    submit_dialog(page, "Set the scale", {"True length of the line, in mm": "4"})
    expect(button(page, "Undo (Ctrl+Z)")).to_be_disabled()
    expect_status(page, "Saved")
    assert saved_boxes(server, project, film) == [(10, 10, 30, 20, BLACK)]
