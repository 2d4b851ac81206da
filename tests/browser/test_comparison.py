import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.viewing import Pane, open_film
from tests.support.films import film_png, noise_png, yolo_dataset
from tests.support.installation import wait_until


def open_panes(page, film, settings=""):
    open_film(page, film, "/compare", settings)
    return [Pane(page, film, index).wait_until_sharp() for index in range(3)]


def recipe_picture(page, film, recipe):
    png = page.request.get(f"/api/films/{film['id']}/pictures/{recipe}").body()
    return np.asarray(Image.open(io.BytesIO(png)))


@pytest.fixture
def film(make_project):
    """Wider than a tile, and small enough to show whole in a pane."""
    return make_project({"long.png": noise_png(1, 600, 96), "next.png": noise_png(2)})["films"][0]


def test_panes_show_exactly_what_the_detector_gets(page, film):
    panes = open_panes(page, film)
    for pane, recipe in zip(panes, ["raw", "typical", "proposed"], strict=True):
        assert np.array_equal(pane.picture(), recipe_picture(page, film, recipe))

    page.get_by_role("region", name="Pane 3").get_by_role("button", name="Channel 2").click()
    dark_half = recipe_picture(page, film, "proposed")[..., [1, 1, 1]]
    assert np.array_equal(panes[2].wait_until_sharp().picture(), dark_half)


def test_zoom_pan_and_cursor_are_linked(page, film):
    panes = open_panes(page, film, "&recipes=raw,raw,raw")
    before = panes[1].picture()
    panes[0].drag((300, 40), (200, 50))
    page.mouse.wheel(0, -320)
    expect(page.get_by_role("group", name="Zoom")).to_contain_text("400%")
    # The film point that was grabbed is still under the pointer.
    expect(page.get_by_text(re.compile(r"x (299|300), y (39|40)"))).to_be_visible()
    first, second, third = (pane.picture() for pane in panes)
    assert np.array_equal(first, second) and np.array_equal(first, third)
    assert not np.array_equal(second, before)
    assert [pane.overlay().any() for pane in panes] == [False, True, True]


def test_settings_outlast_a_reload_and_carry_to_the_next_film(page, film):
    open_panes(page, film)
    second = page.get_by_role("region", name="Pane 2")
    second.get_by_label("Recipe", exact=True).select_option("proposed-algorithm1")
    page.keyboard.press("3")
    expect(page).to_have_url(re.compile("channels=3,3,3"))
    page.reload()
    expect(page.get_by_role("group", name="Zoom")).to_contain_text("200%")
    page.get_by_role("button", name="Next film").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("next.png")
    expect(second.get_by_label("Recipe", exact=True)).to_have_value("proposed-algorithm1")
    expect(second.get_by_role("button", name="Channel 3")).to_have_attribute("aria-pressed", "true")


def test_long_films_are_stacked_and_square_ones_in_a_row(page, make_project):
    films = make_project({"a.png": film_png(0), "b.png": noise_png(3, 120, 120)})["films"]
    for film, shared_axis in zip(films, "xy", strict=True):
        frames = [pane.element.bounding_box() for pane in open_panes(page, film)]
        assert len({frame[shared_axis] for frame in frames}) == 1


def test_lays_a_studys_detections_over_the_pane_of_their_recipe(page, server, make_project):
    project = make_project(yolo_dataset())
    wanted = {"preset": "smoke", "recipes": ["proposed"]}
    study = server.api("POST", f"projects/{project['id']}/studies", wanted)
    run_path = f"runs/{study['runs'][0]['id']}"
    wait_until(lambda: server.api("GET", run_path)["state"] not in ("queued", "running"), 400)
    tested = server.api("GET", f"snapshots/{study['snapshot']}/films?split=test")["results"][0]
    film = server.api("GET", f"films/{tested['film_id']}")
    [run] = server.api("GET", f"films/{film['id']}/predictions?study={study['id']}")
    count = len(run["detections"])

    raw, _, proposed = open_panes(page, film, "&threshold=0")
    labels_only = [raw.overlay(), proposed.overlay()]
    assert all(overlay.any() for overlay in labels_only)

    page.get_by_label("Study").select_option(str(study["id"]))
    expect(page.get_by_text("Test film")).to_be_visible()
    expect(page.get_by_role("region", name="Pane 1")).to_contain_text("no scored run")
    expect(page.get_by_role("region", name="Pane 3")).to_contain_text(
        f"{count} of {count} detections"
    )
    assert np.array_equal(raw.overlay(), labels_only[0])
    assert proposed.overlay().sum() > labels_only[1].sum()

    page.get_by_label("Score threshold").fill("1")
    expect(page.get_by_role("region", name="Pane 3")).to_contain_text(f": 0 of {count} detections")
    assert np.array_equal(proposed.overlay(), labels_only[1])
