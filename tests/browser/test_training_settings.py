"""Changing a preset's settings in the form, saving them, and starting a study with them."""

from playwright.sync_api import expect

from tests.browser.controls import button, submit_dialog


def test_settings_are_checked_saved_as_a_preset_and_frozen_in_a_study(page, server, make_project):
    project = make_project()
    page.goto(f"/projects/{project['id']}/training")
    expect(page.get_by_text("Trains on ")).to_be_visible(timeout=120_000)
    page.locator("summary", has_text="Settings").click()
    page.get_by_label("Network", exact=True).select_option("yolo11n.yaml")
    expect(page.get_by_label("Start from")).to_have_value("random")
    page.get_by_label("Tile, px", exact=True).fill("144")
    expect(page.get_by_role("alert")).to_contain_text("multiple of 32")
    expect(button(page, "Review the split…")).to_be_disabled()
    button(page, "Reset Tile, px").click()
    page.get_by_label("Steps", exact=True).fill("900000")
    expect(page.get_by_text("9 runs, about")).to_contain_text("days")

    button(page, "Save as a new preset…").click()
    submit_dialog(page, "Save", {"Preset name": "long"})
    expect(page.get_by_role("radio", name="long")).to_be_checked()
    page.get_by_label("Turn crops", exact=True).uncheck()
    button(page, "Save to long…").click()
    submit_dialog(page, "Save", {"Preset name": "longer"})
    expect(page.get_by_role("radio", name="longer")).to_be_checked()
    page.get_by_label("Batch", exact=True).fill("2")
    button(page, "Review the split…").click()
    submit_dialog(page, "Start training")
    expect(page.get_by_text("2 changed")).to_be_visible()
    (study,) = server.api("GET", f"projects/{project['id']}/studies")["results"]
    server.api("POST", f"studies/{study['id']}/cancel")
    changed = {"network": "yolo11n.yaml", "steps": 900_000, "turns": False, "batch": 2}
    assert (study["preset"], study["overrides"]) == ("longer", changed | {"start_from": "random"})

    page.goto(f"/projects/{project['id']}/training")
    page.get_by_role("radio", name="longer").check()
    page.locator("summary", has_text="Settings").click()
    button(page, "Delete longer…").click()
    submit_dialog(page, "Delete it")
    expect(page.get_by_role("radio", name="longer")).to_have_count(0)
    expect(page.get_by_role("radio", name="quick")).to_be_checked()
