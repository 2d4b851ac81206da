import html
import json
import re
import shlex

import pytest

from tests.support.films import film_png, small_film, write_files, yolo_dataset, yolo_lines
from tests.support.installation import Installation

PROJECT = "Ann's hull & deck"


@pytest.mark.slow
def test_the_reports_commands_run_and_repeat_the_study_after_the_project_has_grown(tmp_path):
    installation = Installation(tmp_path / "home")

    def weldweb(*arguments):
        return installation.run(*arguments, cwd=tmp_path).stdout

    def add(folder, files):
        folder = write_files(tmp_path / folder, files)
        weldweb("import", folder, "--project", PROJECT, "--polarity", "film")

    add("first", yolo_dataset())
    classic = ["--detector", "classic", "--preset", "smoke", "--json"]
    (run,) = json.loads(weldweb("compare", "--project", PROJECT, *classic))["runs"]
    later = {"new.png": film_png(7), "new.txt": yolo_lines(small_film(7))}
    add("later", later | {"classes.txt": yolo_dataset()["classes.txt"]})

    weldweb("report", "--study", "1", "-o", "report.html")
    commands = re.findall("<code>weldweb (.*?)</code>", (tmp_path / "report.html").read_text())
    repeated, exported = (
        json.loads(weldweb(*shlex.split(html.unescape(each)), "--json")) for each in commands
    )
    (again,) = repeated["runs"]
    assert [again[split] for split in ("train", "test")] == [run["train"], run["test"]]
    assert (exported["folder"], exported["films"]) == ("snapshot-1", 5)
