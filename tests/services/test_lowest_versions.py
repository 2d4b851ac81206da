"""The lowest versions that pyproject.toml allows, fetched from the package index."""

import json

import pytest

from tests.support.films import pores_dataset, write_files
from tests.support.installation import Installation, Server
from tests.support.lowest import install_lowest
from tests.support.offline import contacts, guarded_path


def test_weldweb_works_on_them_with_no_network(tmp_path, monkeypatch):
    lowest = tmp_path / "lowest"
    installed = install_lowest(lowest)
    if "error sending request" in installed.stderr:
        pytest.skip("The package index is out of reach.")
    assert installed.returncode == 0, installed.stderr
    monkeypatch.setenv("PYTHONPATH", guarded_path(lowest))
    site = Installation(tmp_path / "home")

    assert site.run("import", check=False).stderr.startswith("weldweb: Missing argument")
    site.run("import", write_files(tmp_path / "in", pores_dataset()), "--project", "Hull 7")
    site.run("compare", "--project", "Hull 7", "--detector", "classic", "--preset", "smoke")
    site.run("export", tmp_path / "out", "--project", "Hull 7")
    truth, found = tmp_path / "out" / "annotations.json", tmp_path / "found.json"
    site.run("detect", tmp_path / "out", "--run", 1, "--output", found)
    assert json.loads(site.run("evaluate", truth, found, "--json").stdout)["map50"] > 0.9
    assert contacts(lowest) == ""

    # The server has to look up the address that it listens on.
    (lowest / "sitecustomize.py").unlink()
    server = Server(site).start()
    try:
        server.create_first_account().import_files(1, pores_dataset())
        assert server.api("GET", "projects/1")["label_count"] == 12
    finally:
        server.stop()
