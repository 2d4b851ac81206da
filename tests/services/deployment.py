"""Both ways of running weldweb, as plain processes that tests can kill."""

import subprocess
import threading
import time
from contextlib import suppress

import psutil
import requests

from tests.services.compose import compose_services
from tests.support.installation import Installation, Server, wait_until

ENDED = ("succeeded", "failed", "cancelled")
QUICK_TO_NOTICE = {"WELDWEB_JOB_TIMEOUT_SECONDS": "12"}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Deployment:
    """With no `services`, it is `weldweb serve`. With them, it is what docker-compose.yml starts,
    and each command has a home of its own."""

    def __init__(self, folder, services=None, wrapper=()):
        self.folder, self.services, self.wrapper = folder, services, wrapper
        self.workers, self._homes, self._seen = {}, 0, set()
        options = []
        if services:
            options = [*compose_services()["web"]["command"][2:], "--host", "127.0.0.1"]
        self.server = Server(self._installation("web"), *options)

    def _installation(self, name):
        self._homes += 1
        home = self.folder / f"{name}-{self._homes}"
        installation = Installation(home, **QUICK_TO_NOTICE, **self.services or {})
        installation.wrapper = self.wrapper
        return installation

    def __enter__(self):
        self.server.start()
        try:
            for name in ("worker-short", "worker-training") if self.services else ():
                self.start_worker(name)
            self.server.create_first_account()
            self.wait_until_healthy()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.processes()
        for process in [self.server.process, *self.workers.values()]:
            process.terminate()
        try:
            wait_until(lambda: all(map(is_gone, self._seen)), seconds=90)
        finally:
            for process in self._seen:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def start_worker(self, name):
        installation = self._installation(name)
        command = installation.command(*compose_services()[name]["command"][1:])
        with (self.server.log.parent / f"{installation.home.name}.log").open("a") as log:
            self.workers[name] = subprocess.Popen(
                command, env=installation.environment, stdout=log, stderr=log
            )

    def processes(self, *words):
        """Those whose command has all the words. Any that is seen must have ended on exit."""
        found = []
        for root in [self.server.process, *self.workers.values()]:
            with suppress(psutil.NoSuchProcess):
                family = [top := psutil.Process(root.pid), *top.children(recursive=True)]
                self._seen.update(family)
                found += [each for each in family if set(words) <= set(each.cmdline())]
        return found

    def detector(self):
        (found,) = wait_until(lambda: self.processes("pipeline.detect.yolo.child"))
        return found

    def logs(self):
        return "".join(path.read_text() for path in self.server.log.parent.glob("*.log"))

    def request(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.server.token}"}
        url = f"{self.server.url}/api/{path}"
        return requests.request(method, url, headers=headers, timeout=60, **options)

    def api(self, method, path, body=None):
        response = self.request(method, path, json=body)
        assert response.ok, response.text
        return response.json() if response.content else None

    def health(self):
        return self.request("GET", "health").json()

    def wait_until_healthy(self):
        wait_until(lambda: self.health()["status"] == "ok")

    def ended(self, path):
        """A job or run, once it has ended."""
        return wait_until(lambda: (found := self.api("GET", path))["state"] in ENDED and found)

    def job_log(self, job):
        return self.api("GET", f"jobs/{job['id']}/log")["text"]

    def import_project(self, name, files):
        """Gives the project's address."""
        project = self.api("POST", "projects", {"name": name})["id"]
        self.server.import_files(project, files)
        return f"projects/{project}"

    def start_run(self, project, preset="smoke"):
        """Gives the run's address."""
        study = self.api("POST", f"{project}/studies", {"preset": preset, "recipes": ["raw"]})
        return f"runs/{study['runs'][0]['id']}"


class Labeller:
    """Adds a box with each save, and remembers those that the server said it had stored."""

    def __init__(self, deployment, project):
        self.deployment = deployment
        film = deployment.api("GET", f"{project}/films")["results"][0]
        self.path = f"films/{film['id']}/labels"
        self.latest = deployment.api("GET", self.path)
        self.acknowledged, self.statuses = set(), []
        self._stopping = threading.Event()

    def save(self):
        """Gives the status, or None if no answer came."""
        box = self.latest["boxes"][0] | {"id": f"{time.time_ns()}"}
        boxes = [*self.latest["boxes"], box]
        body = {"base_revision": self.latest["number"], "is_read": True, "boxes": boxes}
        try:
            response = self.deployment.request("PUT", self.path, json=body)
        except requests.RequestException:
            return None
        if response.ok:
            self.latest = response.json()
            self.acknowledged.add(box["id"])
        return response.status_code

    def __enter__(self):
        """Saves without pause meanwhile."""

        def keep_saving():
            while not self._stopping.is_set():
                self.statuses.append(self.save())
                self._stopping.wait(0 if self.statuses[-1] == 200 else 0.1)

        self._thread = threading.Thread(target=keep_saving)
        self._thread.start()
        self.wait_for_saves()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    def wait_for_saves(self):
        wanted = len(self.acknowledged) + 3
        wait_until(lambda: len(self.acknowledged) >= wanted)

    def lost(self):
        stored = self.deployment.api("GET", self.path)["boxes"]
        return self.acknowledged - {box["id"] for box in stored}
