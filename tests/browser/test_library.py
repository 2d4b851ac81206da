"""A real Ultralytics export, from its upload to the leaderboard and into proposals."""

from playwright.sync_api import expect

from tests.browser.controls import button, link, submit_dialog
from tests.browser.test_accessibility import violations
from tests.support.library import spots_dataset
from tests.support.ultralytics_exports import spot_finder


def test_an_uploaded_export_is_scored_and_proposes_labels(page, make_project, tmp_path):
    project = make_project(spots_dataset())
    (tmp_path / "spots.onnx").write_bytes(spot_finder())
    (tmp_path / "notes.onnx").write_text("not a network")

    page.goto(f"/projects/{project['id']}/leaderboard")
    button(page, "Score a model").click()
    button(page, "Add a model").click()
    adding = page.get_by_role("dialog", name="Add a model")
    adding.get_by_label("ONNX file").set_input_files(tmp_path / "notes.onnx")
    button(adding, "Add it").click()
    expect(adding.get_by_role("alert")).to_contain_text("not an ONNX file")
    adding.get_by_label("ONNX file").set_input_files(tmp_path / "spots.onnx")
    adding.get_by_text("How it was trained").click()
    button(adding, "Add it").click()

    page.get_by_label("dark spot").select_option(label="black defect")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing counts as white defect")
    page.get_by_label("light spot").select_option(label="white defect")
    assert violations(page, "What its classes count as here") == []
    submit_dialog(page, "Score it")
    row = page.get_by_role("row").filter(has_text="Library model")
    expect(row).to_contain_text("Training pictures unknown")
    expect(row.get_by_role("cell").first).to_contain_text("1.000")
    link(row, "Details").click()
    expect(page.get_by_role("region", name="Classes")).to_contain_text("black defectdark spot")

    button(page, "admin").click()
    link(page, "Library of models").click()
    card = page.get_by_role("region", name="spots")
    expect(card).to_contain_text("dark spot, light spot")
    assert violations(page, "Ships with weldweb") == []
    button(card, "Remove").click()
    submit_dialog(page, "Remove it")
    expect(card).to_have_count(0)
    page.goto(f"/projects/{project['id']}/leaderboard")
    expect(row).to_contain_text("spots")
