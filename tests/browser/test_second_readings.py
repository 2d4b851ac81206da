import pytest
from playwright.sync_api import expect

from tests.browser.controls import button
from tests.browser.labelling import BLACK, press, saved_boxes
from tests.browser.test_accessibility import violations
from tests.browser.viewing import open_film
from tests.support.films import noise_png

WATCH_FOR_BOXES = """() => new MutationObserver(() => {
    window.sawBoxes ||= document.querySelector("[aria-label=Boxes] li") !== null
        || document.body.innerText.includes("1 box");
}).observe(document.body, {childList: true, subtree: true})"""


@pytest.fixture
def project(make_project):
    return make_project({"a.png": noise_png(0), "b.png": noise_png(1)})


@pytest.fixture
def reader(open_page, server, project, add_member):
    return open_page(server, add_member(project, "labeller"))


def box(project, id, x, is_region=False):
    class_id, side = (None, 40) if is_region else (project["classes"][0]["id"], 20)
    return {"id": id, "class_id": class_id, "x": x, "y": 10, "width": side, "height": side}


def labels(boxes, base=0):
    return {"base_revision": base, "is_read": True, "boxes": boxes}


def draw(server, project, reader):
    reader_id = reader.request.get("/api/session").json()["user"]["id"]
    server.api("POST", f"projects/{project['id']}/readings", {"share": 1, "readers": [reader_id]})
    return server.api("GET", f"projects/{project['id']}/readings")["results"][0]["id"]


def test_a_film_that_was_loaded_ahead_never_shows_its_first_reading(server, project, reader):
    current, following = project["films"]
    url = f"films/{following['id']}/labels"
    server.api("PUT", url, labels([box(project, "a", 10)]))
    with reader.expect_response(f"**/api/{url}"):
        open_film(reader, current)
    draw(server, project, reader)
    reader.evaluate(WATCH_FOR_BOXES)
    press(reader, "n")
    expect(reader.get_by_role("heading", name="Blind second reading")).to_be_visible()
    assert reader.evaluate("window.sawBoxes") is False


def test_settling_shows_regions_later_edits_and_who_chose_what(page, server, project, reader):
    film = project["films"][0]
    url, first = f"films/{film['id']}/labels", [box(project, "a", 10), box(project, "r", 150, True)]
    server.api("PUT", url, labels(first))
    reading = draw(server, project, reader)
    second = open_film(reader, film)
    for x in (80, 155):
        second.drag((x, 10), (x + 20, 30))
    press(reader, "Shift+S")
    button(reader, "Finish for good").click()
    expect(reader.get_by_role("heading", name="2 differences, 0 agreed")).to_be_visible()
    server.api("PUT", url, labels([*first, box(project, "added", 81)], base=1))

    page.goto(f"/projects/{project['id']}/readings/{reading}")
    expect(page.get_by_role("list", name="Ignored regions")).to_contain_text("Region to ignore")
    expect(page.get_by_text("Since boxed on the film")).to_be_visible()
    assert violations(page, "left to choose") == []
    press(page, "1", "Control+z", "3", "2", "Shift+S")
    expect(page.get_by_text("Settled by admin")).to_be_visible()
    rows = page.get_by_role("list", name="Differences").get_by_role("listitem")
    expect(rows).to_contain_text(["Neither was taken", "Second was taken"])
    assert saved_boxes(server, project, film) == [
        (81, 10, 20, 20, BLACK),
        (150, 10, 40, 40, "ignored"),
    ]
