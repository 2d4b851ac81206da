"""An import's preview, its polarity report, and taking it back."""

import shutil

from playwright.sync_api import expect

from tests.browser.controls import button, import_folder, open_new_project, submit_dialog
from tests.support.films import noise_png, write_files

BOX = "0.5 0.5 0.1 0.1\n"


def choose(page, found_class, fate):
    page.get_by_role("row", name=found_class).get_by_role("radio", name=fate).check()


def films_of(server, project):
    return server.api("GET", f"projects/{project['id']}/films")["results"]


def classes_on(server, film):
    classes = server.api("GET", f"projects/{film['project']}")["classes"]
    names = {each["id"]: each["name"] for each in classes}
    boxes = server.api("GET", f"films/{film['id']}/labels")["boxes"]
    return [names[box["class_id"]] for box in boxes]


def test_a_zip_is_previewed_mapped_and_flipped(page, server, tmp_path):
    files = {
        "classes.txt": "pore\ntungsten\ncrack\nletter",
        "a.png": noise_png(0),
        "a.txt": "".join(f"{index} {BOX}" for index in range(4)),
        "b.png": noise_png(1),
        "b.txt": f"0 {BOX}0 0.5 oops 0.1 0.1",
    }
    archive = shutil.make_archive(tmp_path / "set", "zip", write_files(tmp_path / "set", files))
    project = open_new_project(page, server)
    page.locator("input[type=file]").first.set_input_files(archive)
    submit_dialog(page, "Import")

    expect(page.get_by_role("region", name="Preview")).to_contain_text("YOLO")
    expect(page.get_by_role("row", name="b.txt")).to_contain_text("line 2")
    assert films_of(server, project) == []
    button(page, "All black").click()
    choose(page, "tungsten", "White")
    choose(page, "letter", "Leave out")
    choose(page, "crack", "Other…")
    page.get_by_label("Class for crack").fill("white defect")
    button(page, "Confirm import").click()
    expect(page.get_by_text("2 films added. 1 film labelled.")).to_be_visible()
    labelled = films_of(server, project)[0]
    assert classes_on(server, labelled) == ["black defect", "white defect", "white defect"]

    cards = page.get_by_role("list", name="Polarity of each film").get_by_role("listitem")
    expect(cards).to_contain_text(["Film, assumed"] * 2)
    button(page, "Flip b.png").click()
    expect(cards.last).to_contain_text("Inverted")
    button(page, "Set all to inverted").click()
    page.get_by_role("radio", name="Swap black and white").check()
    submit_dialog(page, "Flip")
    expect(cards).to_contain_text(["Inverted"] * 2)
    assert classes_on(server, labelled) == ["white defect", "black defect", "black defect"]


def test_labels_are_replaced_only_on_request_and_can_be_undone(
    page, server, make_project, tmp_path
):
    names = {"classes.txt": "pore\nslag", "a.png": noise_png(0)}
    project = make_project(names | {"a.txt": f"0 {BOX}"})
    (film,) = project["films"]
    page.goto(f"/projects/{project['id']}")
    import_folder(page, write_files(tmp_path / "again", names | {"a.txt": f"1 {BOX}"}))

    replace = page.get_by_role("checkbox", name="Replace what the project has")
    expect(replace).not_to_be_checked()
    replace.check()
    button(page, "Confirm import").click()
    button(page, "Undo the labels").click()
    assert classes_on(server, film) == ["slag"]
    submit_dialog(page, "Undo the labels")
    expect(page.get_by_text("The labels were undone.")).to_be_visible()
    assert classes_on(server, film) == ["pore"]
