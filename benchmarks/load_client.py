"""People at their browsers. It uses http.client, since it shares the cores with the server."""

import json
import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple

import numpy as np

from tests.support.services import LOOPBACK

CSRF_TOKEN = "x" * 32
# As long as the editor waits.
TIMEOUT_SECONDS = 20
DRAWING_SHARE = 1 / 3
REVIEW_PARTS = ["/review?page_size=500", "/comments?page_size=500"]


class RequestError(Exception):
    pass


class Browser:
    def __init__(self, port: int, cookie: str) -> None:
        self._port, self._idle = port, list[HTTPConnection]()
        self._headers = {
            "Cookie": f"{cookie}; csrftoken={CSRF_TOKEN}",
            "X-CSRFToken": CSRF_TOKEN,
            "Content-Type": "application/json",
        }

    def send(
        self, method: str, path: str, body: object = None, timeout_seconds: float = TIMEOUT_SECONDS
    ) -> bytes:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = HTTPConnection(LOOPBACK, self._port, timeout=timeout_seconds)
        try:
            content = None if body is None else json.dumps(body).encode()
            connection.request(method, f"/api/{path}", content, self._headers)
            response = connection.getresponse()
            answer = response.read()
        except (OSError, HTTPException) as error:
            raise RequestError(f"{method} {path}: {error!r}") from error
        self._idle.append(connection)
        if response.status >= 300:
            raise RequestError(f"{method} {path}: {response.status} {answer[:200]!r}")
        return answer

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.send(method, path, body))


class Site(NamedTuple):
    """Where it is served, how its people work, and what load_seeding.py prints."""

    port: int
    saves_a_film: int
    project: int
    simulated_project: int
    snapshot: int
    films: list[int]
    owner: str
    labellers: list[str]

    def browser(self, labeller: int | None = None) -> Browser:
        return Browser(self.port, self.owner if labeller is None else self.labellers[labeller])


class Record:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.acknowledged: list[tuple[int, Any, Any]] = []
        """The film, the box that was drawn or moved, and the answer."""

    def percentile_ms(self, kind: str, percent: float) -> float:
        return 1000 * float(np.percentile(self.seconds[kind] or [np.inf], percent))


class Labeller:
    """Draws and moves boxes, and asks for what the editor asks for, apart from pictures."""

    def __init__(
        self, site: Site, number: int, films: Iterator[int], record: Record, background: Executor
    ) -> None:
        self._site, self._films, self._record, self._background = site, films, record, background
        self._browser, self._random = site.browser(number), random.Random()
        self._next = self._load(next(films))
        self._open_next()
        self._saves_left = self._random.randint(1, site.saves_a_film)

    def work(self, period_seconds: float, stop: threading.Event) -> None:
        """An open loop: a save's time counts from when it was due, however late it is sent."""
        due = time.monotonic() + self._random.random() * period_seconds
        while not stop.wait(due - time.monotonic()):
            try:
                self._save(due)
                if not self._saves_left:
                    self._step_on()
            except RequestError as error:
                self._record.errors.append(str(error))
            due += period_seconds
        if (late := time.monotonic() - due) > period_seconds:
            self._record.seconds["save"] += np.arange(late, 0, -period_seconds).tolist()

    def _save(self, due: float) -> None:
        boxes, place = self._labels["boxes"], self._random.randrange(3000)
        if self._random.random() < DRAWING_SHARE:
            new = {"id": f"{self._random.getrandbits(48):012x}", "width": 24, "height": 16}
            boxes = [*boxes, boxes[-1] | new | {"x": place, "y": 500}]
        else:
            boxes = [*boxes[:-1], boxes[-1] | {"x": place, "y": 400, "width": 20, "height": 20}]
        body = {"base_revision": self._labels["number"], "is_read": True, "boxes": boxes}
        old, self._labels = (
            self._labels,
            self._browser.call("PUT", f"films/{self._film}/labels", body),
        )
        self._record.seconds["save"].append(time.monotonic() - due)
        self._record.acknowledged.append((self._film, boxes[-1], self._labels))
        self._saves_left -= 1
        if len(boxes) > len(old["boxes"]):
            self._refresh("/origins")

    def _step_on(self) -> None:
        self._saves_left = self._site.saves_a_film
        self._open_next()
        self._refresh("", "/labels", "/neighbours", *REVIEW_PARTS)
        self._ask(f"films/{self._next[0]}/neighbours")

    def _open_next(self) -> None:
        self._film, self._labels = self._next
        self._next = self._load(next(self._films))

    def _load(self, film: int) -> tuple[int, Any]:
        self._browser.send("GET", f"films/{film}")
        return film, self._browser.call("GET", f"films/{film}/labels")

    def _refresh(self, *parts: str) -> None:
        for part in parts:
            self._ask(f"films/{self._film}{part}")

    def _ask(self, path: str) -> None:
        """Without waiting for the answer, as a browser does."""
        asked = time.monotonic()

        def get() -> None:
            try:
                self._browser.send("GET", path)
                self._record.seconds["other"].append(time.monotonic() - asked)
            except RequestError as error:
                self._record.errors.append(str(error))

        self._background.submit(get)
