"""The installations in tests/stored, and what `make.py` there put into them."""

import sqlite3
import tarfile
from contextlib import closing

import pytest

from tests.support.installation import PASSWORD, REPOSITORY

STORED = REPOSITORY / "tests" / "stored"
TOKEN = "ww_stored-admin"


def unpack(name, home):
    with tarfile.open(STORED / name) as packed:
        for member in packed:
            if member.isfile():
                (home / member.name).parent.mkdir(parents=True, exist_ok=True)
                (home / member.name).write_bytes(packed.extractfile(member).read())
    return home


def query(home, statement):
    with closing(sqlite3.connect(home / "database" / "weldweb.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def check_contents(api, has_inspection):
    """`api(method, path, body=None)` calls with TOKEN, and gives the answer's JSON."""

    def listed(path):
        return api("GET", path)["results"]

    (project,) = listed("projects")
    assert (project["name"], project["film_count"]) == ("Hull 7 선체 (simulated)", 5)
    assert [each["name"] for each in listed("projects?binned=true")] == ["Put away"]
    assert [each["name"] for each in listed("projects/1/films?binned=true")] == ["5.png"]
    film, labels = api("GET", "films/1"), api("GET", "films/1/labels")
    assert (film["state"], film["weld"], film["mm_per_px"]) == ("approved", "W0", 0.05)
    first, *_, spatter = labels["boxes"]
    assert (labels["number"], len(labels["boxes"]), spatter["uncertain"]) == (2, 5, True)
    assert (first["x"], first["y"]) == (25.75, 43.1)
    assert first["height"] == pytest.approx(9 + 1 / 3, abs=1e-12)
    assert [each["author"] for each in listed("films/1/revisions")] == ["mina", "admin"]
    assert listed("films/1/comments")[0]["text"] == "Spatter? Брызги?"
    assert listed("projects/1/readings")[0]["reader"] == "mina"
    # Three pores of four, at the 76 points of recall from 0 to 0.75.
    assert api("GET", "runs/1")["scores"]["test"]["map50"] == pytest.approx(76 / 101)
    if has_inspection:
        assert api("GET", "runs/2")["scores"]["test"]["map50"] == pytest.approx(1)
        (verdict,) = listed("projects/1/verdicts")
        assert (verdict["decision"], verdict["reader"]) == ("rejected", "A. Reader")
    assert api("POST", "projects", {"name": "New"})["id"] == 3
    session = api("POST", "session", {"username": "mina", "password": PASSWORD})
    assert session["user"]["username"] == "mina"
