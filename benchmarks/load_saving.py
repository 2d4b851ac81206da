"""Many labellers saving at once, while a run trains."""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from benchmarks.load_client import Labeller, Record, Site
from tests.support.installation import wait_until

PERIOD_SECONDS = 2
TARGET_MS = 150
TEAM = 50
LIMIT_STEP = 10
CONNECTIONS_EACH = 5
HEADINGS = [
    "Labellers",
    "Saves",
    "Median",
    "95th",
    "Slowest",
    "Other requests, 95th",
    "Errors",
    "Lost",
]


@contextmanager
def labelling(site: Site, count: int, period_seconds: float = PERIOD_SECONDS) -> Iterator[Record]:
    record, stop = Record(), threading.Event()
    films = random.sample(site.films, len(site.films))
    with (
        ThreadPoolExecutor(count * CONNECTIONS_EACH) as background,
        ThreadPoolExecutor(count) as pool,
    ):
        team = [Labeller(site, n, cycle(films[n::count]), record, background) for n in range(count)]
        working = [pool.submit(each.work, period_seconds, stop) for each in team]
        try:
            yield record
        finally:
            stop.set()
        for each in working:
            each.result()


@contextmanager
def training(site: Site, preset: str) -> Iterator[None]:
    # With this many seeds, one run or another is training until it is cancelled.
    plan = {"preset": preset, "recipes": ["raw"], "seeds": 20}
    study = site.browser().call("POST", f"projects/{site.simulated_project}/studies", plan)
    url = f"studies/{study['id']}"

    def jobs() -> list[Any]:
        """The step that each run is at."""
        time.sleep(1)
        return [run["job"] for run in site.browser().call("GET", url)["runs"]]

    def is_training() -> bool:
        running = [job for job in jobs() if job["state"] == "running"]
        return any(job["kind"] == "train" and job["progress"] > 0 for job in running)

    try:
        wait_until(is_training)
        yield
        states = {job["state"] for job in jobs()}
        assert "failed" not in states and states != {"succeeded"}, "Training ended early."
    finally:
        site.browser().call("POST", f"{url}/cancel")
        wait_until(lambda: all(job["state"] != "running" for job in jobs()))


def count_lost(site: Site, record: Record) -> int:
    """Acknowledged saves whose stored revision lacks the change, or differs from the answer."""
    owner, lost = site.browser(), 0
    for film, changed_box, answer in record.acknowledged:
        stored = owner.call("GET", f"films/{film}/revisions/{answer['number']}")["boxes"]
        lost += stored != answer["boxes"] or changed_box not in stored
    return lost


def saving_row(site: Site, record: Record, count: int) -> list[str]:
    times = [record.percentile_ms("save", percent) for percent in (50, 95, 100)]
    times.append(record.percentile_ms("other", 95))
    outcome = [str(len(record.errors)), str(count_lost(site, record))]
    return [
        str(count),
        f"{len(record.acknowledged):,}",
        *(f"{ms:,.0f} ms" for ms in times),
        *outcome,
    ]


def measure_saving(site: Site, seconds: float, *, find_limit: bool) -> Iterator[list[str]]:
    """The team first. Then ten fewer each time until the target holds, or ten more until not."""

    def attempt(count: int, seconds: float) -> tuple[bool, list[str]]:
        with labelling(site, count) as record:
            time.sleep(seconds)
        holds = record.percentile_ms("save", 95) <= TARGET_MS and not record.errors
        return holds, saving_row(site, record, count)

    team_holds, row = attempt(TEAM, seconds)
    yield row
    more = range(TEAM + LIMIT_STEP, len(site.labellers) + 1, LIMIT_STEP) if find_limit else []
    for count in more if team_holds else range(TEAM - LIMIT_STEP, 0, -LIMIT_STEP):
        holds, row = attempt(count, seconds / 3)
        yield row
        if holds != team_holds:
            break
