"""A newcomer's first minutes, in Chromium. It also takes the README's screenshots.

python -m benchmarks.demo [--screenshots docs/images]
"""

import argparse
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from tests.support.installation import PASSWORD, Installation, Server, wait_until

PATIENCE_MS = 20 * 60 * 1000


def first_minutes(page: Page, server: Server, started: float) -> None:
    page.goto(server.first_account_link)
    for label, value in {"Username": "demo", "Password": PASSWORD, "Repeat it": PASSWORD}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="Demo").first.click()
    page.get_by_role("list", name="Films").get_by_role("listitem").first.wait_for()
    print(f"Films are on the screen {time.monotonic() - started:.0f} s after the server's start.")
    wait_until(lambda: not fetch(page, "projects/1/jobs?active=true")["count"])
    print(f"All of them after {time.monotonic() - started:.0f} s.", flush=True)

    clicked = time.monotonic()
    page.get_by_role("button", name="Compare three recipes").click()
    page.wait_for_url(re.compile("leaderboard"))
    print(f"The leaderboard opens {time.monotonic() - clicked:.0f} s after the click.\n")
    for row in fetch(page, "snapshots/1/leaderboard")["rows"]:
        figures = [f"{own['value']:.2f}" for own in row["scores"]["test"]["classes"].values()]
        print(f"| {row['recipe']} | {' | '.join(figures)} | {row['train_seconds']:.0f} s |")


def fetch(page: Page, path: str) -> Any:
    return page.request.get(f"/api/{path}").json()


def take_screenshots(page: Page, folder: Path) -> None:
    films = fetch(page, "projects/1/films?split=test")["results"]
    film = max(films, key=lambda film: film["label_count"])["id"]
    addresses = {
        "leaderboard": "leaderboard",
        "labelling": f"films/{film}",
        "comparison": f"films/{film}/compare?study=1",
    }
    for name, address in addresses.items():
        page.goto(f"/projects/1/{address}")
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(1500)
        page.screenshot(path=folder / f"{name}.jpg", quality=85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshots", type=Path)
    screenshots = parser.parse_args().screenshots
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        started = time.monotonic()
        server = Server(Installation(Path(folder, "home")), "--demo").start()
        try:
            page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 810})
            page.set_default_timeout(PATIENCE_MS)
            first_minutes(page, server, started)
            if screenshots:
                take_screenshots(page, screenshots)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
