"""What each release stored must open in this code."""

import hashlib
import json

import numpy as np
import pytest
from django.core.files.storage import default_storage
from rest_framework.test import APIClient

from annotations.models import Film
from annotations.storage.files import original_name
from tests.support.installation import Installation, Server
from tests.support.site import run_jobs
from tests.support.stored import RELEASES, STORED, TOKEN, check_contents, query, unpack
from weldweb.cli import detect
from weldweb.inspection.models import Verdict
from weldweb.maintenance.archive import Reader
from weldweb.maintenance.doctor import examine
from weldweb.maintenance.restore import restore
from weldweb.maintenance.schema import Schema

pytestmark = pytest.mark.parametrize("release", RELEASES)
RENAMED_TABLES = {"assistance_rejection": "assistance_dismissal"}


@pytest.fixture
def restored(release, transactional_db, home, settings):
    """A client of the installation that the release's backup gives."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert restore(STORED / f"{release}.backup.tar", lambda *_: None).faults == {}
    return APIClient(HTTP_AUTHORIZATION=f"Bearer {TOKEN}")


@pytest.mark.slow
def test_it_is_upgraded_only_after_a_backup_that_takes_it_back(release, tmp_path):
    home = unpack(release, tmp_path / "home")
    installation, backups = Installation(home), home / "backups"
    statements = ["SELECT * FROM annotations_film", "SELECT app, name FROM django_migrations"]
    before = [sorted(query(home, statement)) for statement in statements]
    backups.touch()
    assert "could not be backed up first" in installation.run("doctor", check=False).stderr
    assert [sorted(query(home, statement)) for statement in statements] == before

    backups.unlink()
    server = Server(installation, "--no-worker").start()
    try:
        server.token = TOKEN
        check_contents(server.api)
    finally:
        server.stop()
    (home / "database").rename(home / "upgraded")
    installation.run("restore", *backups.iterdir(), "--no-upgrade")
    assert [sorted(query(home, statement)) for statement in statements] == before


def test_its_backup_restores_whole(release, restored):
    def api(method, path, body=None):
        return getattr(restored, method.lower())(f"/api/{path}", body, format="json").json()

    models = Schema.of_database().models
    for name, table in Reader(STORED / f"{release}.backup.tar").manifest.tables.items():
        assert models[RENAMED_TABLES.get(name, name)]._base_manager.count() >= table.rows, name
    examination = examine(lambda *_: None)
    assert (examination.files_checked, examination.damage) == (14, [])
    check_contents(api)
    assert [Film.objects.get(pk=id).folder for id in (1, 7)] == ["", "images"]
    pdf = restored.get("/api/verdicts/1/report.pdf").getvalue()
    assert hashlib.sha256(pdf).hexdigest() == Verdict.objects.get().pdf_sha256

    # An import that waited for review carries on.
    api("POST", "imports/4/start", {})
    api("POST", "snapshots/1/count-calls")
    run_jobs()
    assert Film.objects.get(name="14.png").label_count == 4
    rows = api("GET", "snapshots/1/leaderboard")["rows"]
    shares = {row["recipe"]: row["scores"]["test"]["calls"]["round_share"] for row in rows}
    assert shares == {"residual": 1, "raw": 1, "Theirs": 0.75}


@pytest.mark.slow
def test_its_runs_find_the_boxes_that_they_found(release, restored, tmp_path):
    film, output = tmp_path / "4.png", tmp_path / "found.json"
    with default_storage.open(original_name(Film.objects.get(pk=5).file_sha256)) as stream:
        film.write_bytes(stream.read())
    for run, rows in json.loads((STORED / f"{release}.detections.json").read_text()).items():
        detect.run([film], output, run_id=int(run), polarity="film")
        found = [[*d["bbox"], d["category_id"], d["score"]] for d in json.loads(output.read_text())]
        assert np.array(found) == pytest.approx(np.array(rows), abs=0.002)
