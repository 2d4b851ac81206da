"""Driving a pane of the film viewer in film pixels."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

ZOOM = 2
READ_ONCE_PAINTED = """async canvas => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
}"""


class Pane:
    """A pane of a page that `open_film` opened, and that has not been zoomed or panned since."""

    def __init__(self, page, film, index=0):
        self.page = page
        self.film = film
        self.element = page.locator("[role=img][aria-busy]").nth(index)

    def wait_until_sharp(self):
        expect(self.element).to_have_attribute("aria-busy", "false", timeout=120_000)
        return self

    def on_screen(self, x, y):
        frame = self.element.bounding_box()
        return (
            frame["x"] + frame["width"] / 2 + (x - self.film["width"] / 2) * ZOOM,
            frame["y"] + frame["height"] / 2 + (y - self.film["height"] / 2) * ZOOM,
        )

    def click(self, x, y):
        self.page.mouse.click(*self.on_screen(x, y))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(*end), steps=3)
        self.page.mouse.up()

    def picture(self):
        """What the pane shows, without overlays, as RGB at one value per film pixel."""
        shown = self._canvas(0)
        rows, columns = np.nonzero(shown[..., 3])
        return shown[rows.min() : rows.max() : ZOOM, columns.min() : columns.max() : ZOOM, :3]

    def overlay(self):
        """Where on the screen anything is drawn over the picture."""
        return self._canvas(1)[..., 3] > 0

    def _canvas(self, index):
        address = self.element.locator("canvas").nth(index).evaluate(READ_ONCE_PAINTED)
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))


def open_film(page, film, subpage="", settings=""):
    """Opens a film centred at a known zoom, and gives its first pane."""
    place = f"{film['width'] / 2},{film['height'] / 2},{ZOOM}"
    page.goto(f"/projects/{film['project']}/films/{film['id']}{subpage}?at={place}{settings}")
    return Pane(page, film).wait_until_sharp()


def recipe_picture(page, film, recipe):
    png = page.request.get(f"/api/films/{film['id']}/pictures/{recipe}").body()
    return np.asarray(Image.open(io.BytesIO(png)))
