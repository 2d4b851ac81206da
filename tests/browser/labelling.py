"""What the tests of the labelling page share."""

from playwright.sync_api import expect

BLACK, WHITE = "black defect", "white defect"


def saved_boxes(server, project, film):
    """The film's boxes as the server has them, from left to right. `?` marks the uncertain."""
    names = {each["id"]: each["name"] for each in project["classes"]} | {None: "ignored"}
    return sorted(
        (
            *(round(box[side]) for side in ("x", "y", "width", "height")),
            names[box["class_id"]] + "?" * box["uncertain"],
        )
        for box in server.api("GET", f"films/{film['id']}/labels")["boxes"]
    )


def expect_status(page, text):
    expect(page.get_by_role("status", name="Saving")).to_have_text(text)


def expect_state(page, text):
    expect(page.get_by_role("status", name="State")).to_have_text(text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
