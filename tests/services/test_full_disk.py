"""The homes lie on a small file system in memory, in a mount namespace of the test's own."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.services.deployment import Deployment, Labeller
from tests.support.films import three_welds
from tests.support.installation import wait_until

MOUNT = 'mount -t tmpfs -o size=260m tmpfs "$0" && echo && exec cat'


class SmallDisk:
    def __init__(self, folder, holder):
        self.wrapper = ["nsenter", f"--target={holder.pid}", "-U", "-m", "--preserve-credentials"]
        self.filler = Path(f"/proc/{holder.pid}/root{folder}/filler")

    def leave(self, free_bytes):
        with self.filler.open("ab", buffering=0) as stream, suppress(OSError):
            while excess_bytes := max(shutil.disk_usage(self.filler).free - free_bytes, 0):
                stream.write(bytes(min(excess_bytes, 2**20)))


@pytest.fixture
def disk(tmp_path):
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This system lets no user mount a file system.")
        yield SmallDisk(tmp_path, holder)


@pytest.mark.parametrize("way", ["default", "team"])
def test_labels_outlast_a_full_disk_and_jobs_say_why_they_failed(way, disk, tmp_path, request):
    services = None
    if way == "team":
        postgresql, redis = map(request.getfixturevalue, ("postgresql", "redis"))
        # One volume for all, as in docker-compose.yml.
        services = postgresql.new_database() | redis.environment
        services["WELDWEB_HOME"] = str(tmp_path / "volume")
    with Deployment(tmp_path, services, disk.wrapper) as site:
        project = site.import_project("Hull 7", three_welds())
        labeller = Labeller(site, project)

        disk.leave(50_000_000)
        batch = site.api("POST", f"{project}/imports", {})
        upload = site.request(
            "POST", f"imports/{batch['id']}/files", files={"file": ("a.png", "x")}
        )
        assert (upload.status_code, site.health()["disk"], labeller.save()) == (507, False, 200)
        order = {"detector": "classic", "preset": "smoke"}
        run = f"runs/{site.api('POST', f'{project}/studies', order)['runs'][0]['id']}"
        assert "The disk is full" in site.ended(run)["job"]["error"]

        disk.leave(0)
        # PostgreSQL has a disk of its own.
        wait_until(lambda: labeller.save() == (200 if services else 507))

        disk.filler.unlink()
        assert (labeller.save(), labeller.lost()) == (200, set())
        site.api("POST", f"{run}/resume")
        assert site.ended(run)["state"] == "succeeded"
