import subprocess
import sys

import pytest

from tests.support.films import noise_png
from tests.support.installation import Installation, Server

# What `serve` does with the broker, without the cost of starting it.
PASS_A_MESSAGE = """
from weldweb.celery import app
app.send_task("weldweb.run_job", [7], queue="short")
with app.connection_for_read() as broker:
    print(broker.default_channel.basic_get("short").payload[0])
"""


def test_the_broker_lies_in_a_home_of_any_name(tmp_path):
    home = tmp_path / "a%20b?c=d;e#f [g]'s é"
    environment = Installation(home, DJANGO_SETTINGS_MODULE="weldweb.settings").environment
    command = [sys.executable, "-c", PASS_A_MESSAGE]
    assert subprocess.check_output(command, env=environment, cwd=tmp_path, text=True) == "[7]\n"
    assert list(tmp_path.iterdir()) == [home]
    assert (home / "database" / "broker.sqlite3").stat().st_size > 0


@pytest.mark.slow
def test_jobs_run_though_the_broker_was_damaged(tmp_path):
    broker = tmp_path / "home" / "database" / "broker.sqlite3"
    broker.parent.mkdir(parents=True)
    broker.write_bytes(b"no database" * 500)
    server = Server(Installation(tmp_path / "home")).start()
    try:
        project = server.create_first_account().api("POST", "projects", {"name": "Pipes"})
        server.import_files(project["id"], {"a.png": noise_png(0)})
        assert server.api("GET", f"projects/{project['id']}")["film_count"] == 1
    finally:
        server.stop()
