"""Makes a small installation with the code on PYTHONPATH, and packs it into the file named.

It uses only what every release has, or asks first. Its films are simulated.
"""

import os
import sqlite3
import sys
import tarfile
import tempfile
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

home = Path(tempfile.mkdtemp())
os.environ["WELDWEB_HOME"] = str(home)

from weldweb.startup import open_installation  # noqa: E402

open_installation()

import numpy as np  # noqa: E402
from django.db import connection  # noqa: E402
from rest_framework.test import APIClient  # noqa: E402

from pipeline.pictures import encode_png  # noqa: E402
from tests.support.site import import_files, perfect, run_jobs, score_as_if_trained  # noqa: E402
from weldweb.accounts.tokens import create_token  # noqa: E402
from weldweb.accounts.users import create_user  # noqa: E402

PASSWORD = "a long test password"
PORE_COLUMNS = [30, 75, 120, 165]
SPLITS = ["train", "train", "val", "test"]


def film(seed):
    random = np.random.default_rng(seed)
    rows, columns = np.mgrid[:96, :192]
    pixels = random.normal(100, 1, rows.shape) + 60 * np.exp(-(((rows - 48) / 30) ** 2))
    for x in PORE_COLUMNS:
        pixels -= random.uniform(25, 50) * (np.hypot(columns - x, rows - 48) < 5)
    return encode_png(pixels.astype(np.uint8))


def caller(user):
    with mock.patch("secrets.token_urlsafe", return_value=f"stored-{user.username}"):
        secret = create_token(user, "scripts")[1]
    client = APIClient(HTTP_AUTHORIZATION=f"Bearer {secret}", SERVER_NAME="localhost")

    def call(method, path, body=None):
        response = getattr(client, method)(f"/api/{path}", body, format="json")
        assert response.status_code < 300, (path, response.content)
        return response.data

    return call


admin, labeller = create_user("admin", PASSWORD, is_admin=True), create_user("mina", PASSWORD)
call, as_labeller = caller(admin), caller(labeller)
call("post", "projects", {"name": "Hull 7 선체 (simulated)"})
call("post", "projects", {"name": "Put away"})
call("delete", "projects/2")
call("post", "projects/1/members", {"username": "mina", "role": "labeller"})
project = admin.memberships.first().project

files = {f"{n}.png": film(n) for n in range(6)}
listed = "".join(f"{n}.png,W{n},{split},0.05\n" for n, split in enumerate(SPLITS))
import_files(project, files | {"welds.csv": f"file,weld,split,mm_per_px\n{listed}"})
black, white = project.classes.values_list("pk", flat=True)
pores = [
    {"id": f"p{x}", "class_id": black, "x": x - 4.25, "y": 43.1, "width": 9, "height": 9 + 1 / 3}
    for x in PORE_COLUMNS
]
spatter = {"id": "s", "class_id": white, "x": 5, "y": 40, "width": 6, "height": 6}
for id in range(1, 5):
    call("put", f"films/{id}/labels", {"base_revision": 0, "boxes": pores, "is_read": True})
body = {"base_revision": 1, "boxes": [*pores, spatter | {"uncertain": True}], "is_read": True}
as_labeller("put", "films/1/labels", body)
as_labeller("post", "films/1/comments", {"text": "Spatter? Брызги?", "x": 8, "y": 43})
call("post", "films/1/review", {"verdict": "approved", "revision": 2})
call("post", "projects/1/readings", {"share": 0.25, "readers": [labeller.pk]})
call("delete", "films/6")
call("post", "projects/1/studies", {"preset": "smoke", "recipes": ["raw"], "seeds": 1})
# Real weights would be too large to keep. This run finds three pores of four.
score_as_if_trained(lambda run, entry: perfect(entry)[:3])

if find_spec("weldweb.inspection"):
    call("post", "projects/1/studies", {"preset": "smoke", "detector": "classic", "seeds": 1})
    run_jobs()
    call("post", "runs/2/promotion", {"detection_rate": 1})
    call("post", "projects/1/inspections", {"films": [5]})
    run_jobs()
    first, *others = call("post", "films/5/proposals")["proposals"]
    call("post", "films/5/rejections", {"ids": [each["id"] for each in others]})
    call("put", "films/5/labels", {"base_revision": 0, "boxes": [first], "is_read": True})
    signed = {"decision": "rejected", "reader": "A. Reader", "password": PASSWORD}
    signed["version"] = call("get", "inspections/1")["version"]
    call("post", "inspections/1/verdict", signed)

connection.close()
database = sqlite3.connect(home / "database" / "weldweb.sqlite3")
database.execute("VACUUM")
database.close()
with tarfile.open(sys.argv[1], "x:xz") as packed:
    for name in ("database/weldweb.sqlite3", "files/originals", "files/weights", "files/verdicts"):
        if (home / name).exists():
            packed.add(home / name, name)
