"""What earlier releases stored must open in this one."""

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from rest_framework.test import APIClient

from pipeline.errors import InputError
from tests.support.installation import Installation, Server
from tests.support.stored import STORED, TOKEN, check_contents, query, unpack
from weldweb.keeping.archive import Reader
from weldweb.keeping.doctor import examine
from weldweb.keeping.restore import restore
from weldweb.keeping.schema import Schema
from weldweb.keeping.upgrading import upgrade
from weldweb.startup import open_installation

FIRST = "0.1.0.tar.xz"


def open_and_check(installation, has_inspection):
    server = Server(installation, "--no-worker").start()
    try:
        server.token = TOKEN
        check_contents(server.api, has_inspection)
    finally:
        server.stop()


def test_the_first_release_is_upgraded_only_after_a_backup_that_takes_it_back(tmp_path):
    home = unpack(FIRST, tmp_path / "home")
    installation, backups = Installation(home), home / "backups"
    statements = ["SELECT * FROM annotations_film", "SELECT app, name FROM django_migrations"]
    before = [sorted(query(home, statement)) for statement in statements]
    backups.touch()
    assert "could not be backed up first" in installation.run("serve", check=False).stderr
    assert [sorted(query(home, statement)) for statement in statements] == before

    backups.unlink()
    open_and_check(installation, has_inspection=False)
    (home / "database").rename(home / "upgraded")
    installation.run("restore", *backups.iterdir(), "--no-upgrade")
    assert [sorted(query(home, statement)) for statement in statements] == before


@pytest.mark.parametrize("name", sorted({path.name for path in STORED.glob("*.tar.xz")} - {FIRST}))
def test_a_later_installation_opens(name, tmp_path):
    open_and_check(Installation(unpack(name, tmp_path / "home")), has_inspection=True)


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.backup.tar")))
def test_a_stored_backup_restores(name, transactional_db, home, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    restore(STORED / name, lambda *_: None)
    examination = examine(lambda *_: None)
    has_inspection = name != "0.1.0.backup.tar"
    assert (examination.files_checked, examination.damage) == (8 if has_inspection else 6, [])
    client = APIClient(HTTP_AUTHORIZATION=f"Bearer {TOKEN}")

    def api(method, path, body=None):
        return getattr(client, method.lower())(f"/api/{path}", body, format="json").json()

    check_contents(api, has_inspection)


def test_an_upgrade_keeps_one_backup_of_each_of_the_last_schemas(films, settings, tmp_path):
    settings.HOME, backups = tmp_path, tmp_path / "backups"
    backups.mkdir()
    earlier = [backups / f"before-upgrade-2000010{n}-schema-{n}.tar" for n in range(6)]
    for path in earlier:
        path.touch()
    for _ in range(2):
        upgrade(Schema.of_database())
    *kept, newest = sorted(backups.iterdir())
    assert (kept, Reader(newest).manifest.tables["annotations_film"].rows) == (earlier[2:], 3)


def test_a_newer_database_is_refused(db, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    MigrationRecorder(connection).record_applied("annotations", "9999_later")
    with pytest.raises(InputError, match="belongs to a newer weldweb"):
        open_installation()
