"""Editing the weld region, and seeing which labels lie outside it."""

from playwright.sync_api import expect

from tests.browser.controls import button, film_cards
from tests.browser.viewing import open_film
from tests.support.films import noise_png
from tests.support.installation import wait_until


def test_an_edited_region_shows_the_labels_outside_it(page, server, make_project):
    files = {"a.png": noise_png(0), "b.png": noise_png(1), "classes.txt": "pore"}
    project = make_project(files | {"a.txt": "0 0.1 0.2 0.05 0.1\n0 0.7 0.7 0.05 0.1"})
    film = project["films"][0]

    def expect_region(*corners):
        def saved():
            region = server.api("GET", f"films/{film['id']}")["region"] or []
            return {(round(x), round(y)) for x, y in region}

        wait_until(lambda: saved() == set(corners))

    pane = open_film(page, film)
    button(page, "Edit the weld region").click()
    pane.drag((0, 0), (100, 10))
    pane.drag((100, 100), (100, 90))
    expect_region((100, 10), (200, 0), (200, 100), (100, 90), (0, 100))
    pane.click(0, 100)
    page.keyboard.press("Delete")
    edited = [(100, 10), (200, 0), (200, 100), (100, 90)]
    expect_region(*edited)
    expect(page.get_by_text("1 outside the weld region")).to_be_visible()
    marks = page.get_by_role("img", name="Outside the weld region")
    expect(marks).to_have_count(1)

    for way_back in ("Whole film", "Find again"):
        button(page, way_back).click()
        expect(marks).to_have_count(0)
        page.keyboard.press("Control+z")
        expect(marks).to_have_count(1)
    expect_region(*edited)

    page.goto(f"/projects/{project['id']}")
    button(page, "Labels outside the weld region").click()
    expect(film_cards(page)).to_have_count(1)
    expect(film_cards(page)).to_contain_text("Read, 2 labels")
    expect(film_cards(page)).to_contain_text("1 label outside the region")
