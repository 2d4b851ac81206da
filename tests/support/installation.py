"""A real installation in a folder of its own, driven as a user would."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import requests

REPOSITORY = Path(__file__).parents[2]
PASSWORD = "a long test password"


def wait_until(condition, seconds=300):
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, "waited in vain"
        # Ever less often, as asking takes the processor from what is waited for.
        time.sleep(min(0.05 + waited / 10, 0.7))
    return result


class Installation:
    def __init__(self, home, **environment):
        self.home = Path(home)
        paths = os.pathsep.join(filter(None, [str(REPOSITORY), os.getenv("PYTHONPATH")]))
        self.environment = os.environ | {"WELDWEB_HOME": str(home), "PYTHONPATH": paths}
        self.environment |= environment
        self.wrapper = []

    def command(self, *arguments):
        return [*self.wrapper, sys.executable, "-m", "weldweb", *map(str, arguments)]

    def run(self, *arguments, check=True, **options):
        result = subprocess.run(
            self.command(*arguments),
            env=self.environment,
            capture_output=True,
            text=True,
            **options,
        )
        assert not check or result.returncode == 0, result.stderr
        return result


class Server:
    """`weldweb serve` with its workers. It keeps its port when started again."""

    def __init__(self, installation, *options):
        self.installation = installation
        self.options = options
        self.log = installation.home.with_name(f"{installation.home.name}.log")
        self.port = 0
        self.token = None

    def start(self):
        command = self.installation.command("serve", "--port", self.port, *self.options)
        with self.log.open("a") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                command, env=self.installation.environment, stdout=log, stderr=log
            )
        self.url = self._printed(r"weldweb is at (\S+)")
        self.port = self.port or int(self.url.rpartition(":")[2])
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def _printed(self, pattern):
        def found():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(pattern + r"\s", self.log.read_bytes()[self._log_start :].decode())

        return wait_until(found)[1]

    @property
    def first_account_link(self):
        return self._printed(r"Create the first account: (\S+)")

    def create_first_account(self, username="admin"):
        """Afterwards, `api` acts as this administrator."""
        opener = urllib.request.build_opener(cookies := urllib.request.HTTPCookieProcessor())
        token = self.first_account_link.partition("#")[2]
        account = {"token": token, "username": username, "password": PASSWORD}
        self._send(opener, "POST", "first-account", account, {})
        csrf = next(cookie.value for cookie in cookies.cookiejar if cookie.name == "csrftoken")
        made = self._send(opener, "POST", "tokens", {"name": "tests"}, {"X-CSRFToken": csrf})
        self.token = made["secret"]
        return self

    def api(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self._send(urllib.request.build_opener(), method, path, body, headers)

    def import_files(self, project_id, files):
        """Through the API and a worker, in film polarity."""
        batch = self.api("POST", f"projects/{project_id}/imports", {"polarity": "film"})
        for path, content in files.items():
            requests.post(
                f"{self.url}/api/imports/{batch['id']}/files",
                headers={"Authorization": f"Bearer {self.token}"},
                data={"path": path},
                files={"file": ("file", content)},
            ).raise_for_status()
        started = self.api("POST", f"imports/{batch['id']}/start", {})
        job = f"jobs/{started['job']['id']}"
        wait_until(lambda: self.api("GET", job)["finished_at"])
        assert self.api("GET", job)["state"] == "succeeded", self.api("GET", f"{job}/log")

    def _send(self, opener, method, path, body, headers):
        request = urllib.request.Request(
            f"{self.url}/api/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Content-Type": "application/json", **headers},
            method=method,
        )
        with opener.open(request) as response:
            return json.loads(response.read() or "null")
