from playwright.sync_api import expect

from tests.browser.controls import button, link


def test_a_cancelled_study_is_resumed_and_shows_on_the_operations_page(page, server, make_project):
    project = f"projects/{make_project()['id']}"
    order = {"preset": "quick", "recipes": ["raw"]}
    study = f"studies/{server.api('POST', f'{project}/studies', order)['id']}"
    server.api("POST", f"{study}/cancel")
    page.goto(f"/{project}/{study}")
    try:
        button(page, "Resume").click()
        expect(button(page, "Cancel study")).to_be_visible()
        button(page, "admin").click()
        link(page, "Operations").click()
        expect(page.get_by_text("Everything is working.")).to_be_visible()
        expect(page.get_by_role("region", name="Running now")).to_contain_text("(train)")
    finally:
        server.api("POST", f"{study}/cancel")
