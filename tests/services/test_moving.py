"""From SQLite and a folder to PostgreSQL and S3, and back."""

import itertools
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

from annotations.models import Film
from tests.support.installation import Installation, Server, wait_until
from tests.support.stored import STORED, TOKEN, check_contents, query, unpack
from weldweb.maintenance.doctor import examine
from weldweb.maintenance.restore import restore


def serve(installation):
    server = Server(installation, "--no-worker").start()
    server.token = TOKEN
    return server


def back_up_while_labelling(server, path):
    """Gives the number of the last revision of film 2 that was saved before it began."""
    saved, is_done = [], threading.Event()

    def label():
        labels = server.api("GET", "films/2/labels")
        for step in itertools.takewhile(lambda _: not is_done.wait(0.5), itertools.count()):
            boxes = [*labels["boxes"], labels["boxes"][0] | {"id": f"{path.stem}-{step}"}]
            body = {"base_revision": labels["number"], "boxes": boxes, "is_read": True}
            labels = server.api("PUT", "films/2/labels", body)
            saved.append(labels["number"])

    with ThreadPoolExecutor(1) as executor:
        labelling = executor.submit(label)
        try:
            wait_until(lambda: saved or labelling.done())
            acknowledged = saved[-1]
            server.installation.run("backup", path)
        finally:
            is_done.set()
        labelling.result()
    return acknowledged


def test_an_installation_moves_while_people_label(postgresql, s3, transactional_db, home, tmp_path):
    small = Installation(unpack("0.1.0", tmp_path / "small"))
    unstorable = r"""error = char(0), arguments = '["\udc80", "\u0000"]'"""
    query(small.home, f"UPDATE jobs_job SET {unstorable} WHERE id = 1")
    server = serve(small)
    try:
        acknowledged = back_up_while_labelling(server, tmp_path / "there.tar")
        paths = ["snapshots/1/leaderboard", "runs/2", "films/1/revisions", "films/5/labels"]
        answers = [server.api("GET", path) for path in paths]
    finally:
        server.stop()

    team = Installation(tmp_path / "team", **postgresql.new_database(), **s3.new_bucket())
    restoring = team.run("restore", tmp_path / "there.tar", "--json")
    assert json.loads(restoring.stdout)["counts"]["files"] == 18
    assert "that PostgreSQL lacks, now U+FFFD: 1." in restoring.stderr
    server = serve(team)
    try:
        assert server.api("GET", "films/2/labels")["number"] >= acknowledged
        assert [server.api("GET", path) for path in paths] == answers
        check_contents(server.api)
        acknowledged = back_up_while_labelling(server, tmp_path / "back.tar")
    finally:
        server.stop()

    restore(tmp_path / "back.tar", lambda *_: None)
    film, examination = Film.objects.get(pk=2), examine(lambda *_: None)
    assert film.revision >= acknowledged
    assert film.boxes.count() == film.revision + 3
    assert (examination.files_checked, examination.damage) == (14, [])


def test_of_two_machines_that_start_at_once_one_upgrades(postgresql, tmp_path):
    database = postgresql.new_database()
    one, other = (Installation(tmp_path / name, **database) for name in ("one", "other"))
    one.run("restore", STORED / "0.1.0.backup.tar", "--no-upgrade")
    with ThreadPoolExecutor(2) as executor:
        results = executor.map(lambda each: each.run("doctor", "--json", check=False), [one, other])
        damage = [json.loads(result.stdout)["damage"] for result in results]
    # The second has no files, as they share no bucket.
    assert list(map(len, damage)) == [0, 14]
    assert len(list(tmp_path.glob("*/backups/before-upgrade-*.tar"))) == 1


def test_an_unreachable_database_gives_one_line_without_its_password(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{not_listening.getsockname()[1]}"
        installation = Installation(tmp_path, DATABASE_URL=f"postgresql://me:s3cret@{place}/welds")
        (line,) = installation.run("doctor", check=False).stderr.splitlines()
    assert line.startswith(f"weldweb: The database welds at {place} can't be opened")
    assert "s3cret" not in line
