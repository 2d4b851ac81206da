import re

import pytest

from tests.support.documents import DOCS, code_in
from tests.support.films import pores_dataset, pores_png, write_files
from tests.support.ultralytics_exports import spot_finder
from weldweb.client import Box

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def folder(server, tmp_path, monkeypatch):
    """The working folder, with three labelled films and two unread ones."""
    unread = {f"new/{seed}.png": pores_png(seed) for seed in (7, 8)}
    write_files(tmp_path / "films", pores_dataset() | unread)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WELDWEB_URL", server.url)
    monkeypatch.setenv("WELDWEB_TOKEN", server.token)
    return tmp_path


def posted_by(client, project):
    sources = client.request("GET", f"projects/{project.id}/proposal-sources")
    return {source["name"]: source["film_count"] for source in sources}


def test_your_own_scripts(client, capsys):
    (script,) = code_in("extending.md", "Your own scripts", "python")
    exec(script, {})
    project = client.project("Hull 8")
    (row,) = project.leaderboard()
    assert row["study_name"] == "First try"
    assert capsys.readouterr().out == f"{row['name']} {row['val_map50']} {row['test_map50']}\n"
    assert posted_by(client, project) == {"my-script": 2}


def test_the_reference_page_runs_from_top_to_bottom(client, folder):
    write_files(folder, {"best.onnx": spot_finder()})
    page, names = (DOCS / "client.md").read_text(), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    project = names["project"]
    assert names["report"].counts["stored"] == 5
    assert project.film("7.png").labels().boxes == [Box("black defect", 52, 88, 16, 16)]
    assert posted_by(client, project) == {"my-model": 1}
    assert [row["library_model"] for row in names["rows"]] == ["spots"]
    assert len(project.leaderboard()) == 2
    assert isinstance(names["weights"], bytes)
    table = page.split("## Leaderboards")[1].split("\n## ")[0].replace("pore", "black defect")
    columns = re.findall(r"`(\w[\w: ]*)`", " ".join(re.findall(r"^\|([^|]*)", table, re.MULTILINE)))
    assert len(columns) > 15
    assert set(columns) <= set(names["rows"][0])
    names["model"].remove()
