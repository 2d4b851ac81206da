import html
import json
import re
import shlex

import pytest

from pipeline.errors import InputError
from tests.support.documents import code_in
from tests.support.films import write_files
from tests.support.installation import Installation
from tests.support.library import spots_dataset
from tests.support.spots import TINY_YAML
from tests.support.ultralytics_exports import spot_finder_weights
from weldweb.cli.compare import read_overrides


@pytest.fixture
def weldweb(tmp_path):
    installation = Installation(tmp_path / "home")
    folder = write_files(tmp_path / "films", spots_dataset())
    installation.run("import", folder, "--project", "Hull 7", "--polarity", "film")
    return lambda *arguments, **options: installation.run(*arguments, cwd=tmp_path, **options)


def report_of(weldweb, study, folder):
    weldweb("report", "--study", study, "-o", "report.html")
    return html.unescape((folder / "report.html").read_text())


@pytest.mark.slow
def test_the_documented_training_runs(weldweb, tmp_path):
    (commands,) = code_in("extending.md", "Your own training", "sh")
    (tmp_path / "best.pt").write_bytes(spot_finder_weights())
    for line in commands.replace("\\\n", "").splitlines():
        weldweb(*shlex.split(line)[1:])
    assert "model yolo11n.yaml" in (first := report_of(weldweb, 1, tmp_path))
    assert "steps 20" in first and "zoom 1.0" in first
    assert "start the model pretrained" in (second := report_of(weldweb, 2, tmp_path))
    assert "Fine-tuned (study 2)" in second and "Merged classes: defect (black" in second


@pytest.mark.slow
def test_a_yaml_file_is_kept_with_its_study_and_the_reports_command_repeats_it(weldweb, tmp_path):
    path = write_files(tmp_path / "nets", {"tiny.yaml": TINY_YAML}) / "tiny.yaml"
    order = ["--project", "Hull 7", "--preset", "smoke", "--recipes", "raw", "--json"]
    (run,) = json.loads(weldweb("compare", *order, "--set", f"network={path}").stdout)["runs"]
    path.unlink()
    report = report_of(weldweb, 1, tmp_path)
    name, text = re.search(
        "save this as <code>(.*?)</code>.*?<code>(.*?)</code>", report, re.S
    ).groups()
    (tmp_path / name).write_text(text)
    command = shlex.split(re.search("<code>weldweb (.*?)</code>", report)[1])
    (again,) = json.loads(weldweb(*command, "--json").stdout)["runs"]
    assert (text, again["test"]) == (TINY_YAML, run["test"])


def test_settings_are_written_as_keys_and_values():
    written = ["steps=5", " start_from = a=b", "steps=5"]
    assert read_overrides(written) == {"steps": "5", "start_from": "a=b"}
    for bad, message in (["steps"], "as KEY=VALUE"), (["steps=5", "steps=6"], "set twice"):
        with pytest.raises(InputError, match=message):
            read_overrides(bad)
