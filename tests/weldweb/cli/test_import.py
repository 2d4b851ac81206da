"""`weldweb import`, as a script runs it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.films import noise_png, write_files
from tests.support.installation import Installation

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("import") / "home")


def test_two_imports_make_one_new_project_at_once(installation, tmp_path):
    for number, name in enumerate(["black defect", "pore"]):
        files = {"classes.txt": name, f"{number}.txt": "0 .5 .5 .2 .2"}
        write_files(tmp_path / name, files | {f"{number}.png": noise_png(number)})
    with ThreadPoolExecutor() as pool:
        folders = list(tmp_path.iterdir())
        list(pool.map(lambda path: installation.run("import", path, "--project", "new"), folders))
    exported = installation.run("export", tmp_path / "out", "--project", "new", "--json")
    assert json.loads(exported.stdout)["films"] == 2


def test_columns_are_printed_and_corrected_by_a_flag(installation, tmp_path):
    write_files(tmp_path, {"a.png": noise_png(0), "log.csv": "Aufnahme,Naht,Joint\na.png,W1,butt"})
    alone = installation.run("import", tmp_path / "log.csv", "--project", "log", check=False)
    assert "  Aufnahme = (unused)" in alone.stderr
    assert "--column" in alone.stderr.splitlines()[-1]

    flags = ["--column", "Aufnahme=file", "--column", "naht=weld", "--column", "Joint="]
    printed = installation.run("import", tmp_path, "--project", "log", *flags).stdout
    assert "  Aufnahme = file\n  Naht = weld\n  Joint = (unused)\n" in printed
    listed = write_files(tmp_path, {"welds.csv": "file,weld\na.png,W2"}) / "welds.csv"
    replaced = installation.run("import", listed, "--project", "log", "--replace")
    assert "Weld id W2, replacing W1." in replaced.stderr
