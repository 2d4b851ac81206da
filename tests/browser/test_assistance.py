"""Labelling with proposals, and inspection from a first model to a signed report."""

import re

import pymupdf
from playwright.sync_api import expect

from tests.browser.controls import button, film_cards, import_folder, link, submit_dialog
from tests.browser.labelling import expect_status, press
from tests.browser.test_accessibility import violations
from tests.browser.viewing import open_film
from tests.support.films import pores_dataset, pores_png, write_files
from tests.support.installation import PASSWORD


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_candidates_are_accepted_adjusted_and_dismissed_by_key(page, server, make_project):
    project = make_project({"a.png": pores_png(0), "b.png": pores_png(1)})
    page.goto(f"/projects/{project['id']}")
    button(page, "Most to learn").click()
    expect(page.get_by_role("heading", name="Most to learn")).to_be_visible()
    expect(film_cards(page)).to_have_count(2)

    film = project["films"][0]
    pane = open_film(page, film)
    panel = page.get_by_role("region", name="Proposals")
    button(panel, "Show proposals").click()
    expect(button(panel, "Accept all")).to_be_visible()
    proposals = server.api("POST", f"films/{film['id']}/proposals")["proposals"]
    ids = [each["id"] for each in proposals]

    def saved():
        expect_status(page, "Saved")
        return server.api("GET", f"films/{film['id']}/labels")["boxes"]

    pane.click(*middle(proposals[0]))
    expect(panel).to_contain_text("1 of ")
    assert saved() == []
    press(page, "y", "Delete", "s", "Control+ArrowRight")
    expect(page.get_by_text(re.compile("without a model .* adjusted by admin"))).to_be_visible()
    assert [(box["id"], box["width"]) for box in saved()] == [
        (ids[0], proposals[0]["width"]),
        (ids[2], proposals[2]["width"] + 1),
    ]
    assert violations(page, "to decide") == []

    page.reload()
    expect(button(panel, "Bring back 1 dismissed")).to_be_visible()
    press(page, "Shift+L")
    expect(panel).to_contain_text("0 to decide")
    accepted = {box["id"] for box in saved()}
    assert (ids[1] in accepted, len(accepted) > 2) == (False, True)
    press(page, "Control+z", "r")
    expect(panel).to_have_count(0)
    assert len(saved()) == 2


def test_a_first_model_is_promoted_and_a_new_weld_is_signed(page, make_project, tmp_path):
    page.goto(f"/projects/{make_project(pores_dataset())['id']}/inspection")
    button(page, "Train a first model").click()
    button(page, "Promote").click(timeout=120_000)
    page.get_by_role("spinbutton").fill("100")
    expect(page.get_by_role("dialog")).to_contain_text("Too few validation defects")
    submit_dialog(page, "Promote")
    assert violations(page, "for a detection rate of 100%") == []

    link(page, "Waiting").click()
    expect(page.get_by_text("No weld awaits a verdict")).to_be_visible()
    import_folder(page, write_files(tmp_path / "new", {"焊缝.png": pores_png(7)}))
    link(page, "Inspect the welds").click()
    link(page, "焊缝.png").click()
    expect(button(page, "Sign the verdict")).to_be_disabled()
    link(page, "Read").click()
    expect(button(page, "Confirm all")).to_be_visible()
    press(page, "j", "y", "Shift+Delete", "r")
    link(page, "Verdict").click()

    button(page, "Sign the verdict").click()
    page.get_by_role("radio", name="Rejected").check()
    submit_dialog(page, "Sign", {"Your name": "Łucja", "Your password": PASSWORD})
    with page.expect_download() as download:
        link(page, "PDF").click()
    text = pymupdf.open(download.value.path(), filetype="pdf")[0].get_text()
    assert "焊缝.png: 1 indication" in text
    assert "Łucja" in text
