import csv
import io
import os
import subprocess
import sys

import pytest

from tests.support.films import pores_dataset, write_files
from tests.support.installation import REPOSITORY
from weldweb.client import ApiError, JobError, UnreachableError

pytestmark = pytest.mark.slow


@pytest.fixture
def labelled(project, tmp_path):
    project.upload(write_files(tmp_path, pores_dataset()), polarity="film")
    return project


def test_a_study_gives_rows_that_fit_a_table(client, labelled):
    snapshot = labelled.take_snapshot()
    study = labelled.start_study("smoke", detector="classic", snapshot=snapshot, seeds=2).wait()
    (row,) = study.leaderboard()
    board = client.request("GET", f"snapshots/{snapshot.id}/leaderboard")["rows"][0]["scores"]
    assert (row["detector"], row["seeds"], row["snapshot"]) == ("classic", 2, 1)
    assert row["test_map50"] == board["test"]["map50"]["value"] > 0.5
    assert row["val_ap50:black defect"] == board["val"]["classes"]["black defect"]["value"]
    assert row["val_ap50:white defect"] is None
    assert row["test_round_share"] == board["test"]["calls"]["round_share"] > 0.5
    assert (row["test_linear_share"], row["test_threshold_source"]) == (None, "validation")

    labelled.start_study("smoke", detector="classic", folds=3).wait()
    rows = labelled.leaderboard()
    assert list(rows[0]) == list(rows[1])
    assert sorted(row["held_out_map50"] is None for row in rows) == [False, True]
    csv.DictWriter(table := io.StringIO(), rows[0]).writerows(rows)
    assert "{" not in table.getvalue()
    assert labelled.studies()[1].id == client.study(study.id).id


def test_a_studys_options_are_passed_through(labelled):
    study = labelled.start_study(
        "smoke",
        detector="classic",
        name="Merged",
        notes="As one class.",
        merge={"defect": ["*"]},
        settings={"steps": 20},
    )
    (row,) = study.wait().leaderboard()
    assert (row["study_name"], row["study_notes"]) == ("Merged", "As one class.")
    assert row["val_ap50:defect"] == row["val_map50"]
    assert study.data["overrides"] == {"steps": 20}


def test_a_study_is_waited_for_cancelled_and_resumed(labelled):
    with pytest.raises(ApiError, match="Sedes: There is no such field"):
        labelled.start_study("smoke", sedes=2)
    study = labelled.start_study("smoke", detector="classic", seeds=3)
    with pytest.raises(TimeoutError):
        study.wait(timeout=0)
    study.cancel()
    with pytest.raises(JobError, match=r"of 3 runs did not finish. raw, seed \d: It was cancelled"):
        study.wait()
    assert study.resume().wait().leaderboard()[0]["seeds"] == 3


def test_a_study_whose_answer_is_lost_is_not_started_twice(bad_line, labelled):
    client = bad_line(lambda request: request.command == "POST")
    with pytest.raises(UnreachableError, match="may have done what was asked"):
        client.project(labelled.id).start_study("smoke", detector="classic")
    assert len(labelled.studies()) == 1


def test_the_example_does_the_main_job(server, client, tmp_path):
    script = REPOSITORY / "examples" / "compare_recipes.py"
    folder = write_files(tmp_path, pores_dataset())
    account = {"WELDWEB_URL": server.url, "WELDWEB_TOKEN": server.token}
    result = subprocess.run(
        [sys.executable, script, folder, "--project", "Example", "--preset", "smoke"],
        env=os.environ | account | {"PYTHONPATH": str(REPOSITORY)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert "Example: 3 stored, 3 labelled" in result.stderr
    assert "% raw, seed 0: " in result.stderr
    rows = client.project("Example").leaderboard()
    assert {row["recipe"] for row in rows} == {"raw", "typical"}
    assert result.stdout.splitlines() == [
        "3 read films, with 12 boxes.",
        *(
            f"{row['recipe']}: validation mAP50 {row['val_map50']:.3f}, "
            f"test mAP50 {row['test_map50']:.3f}"
            for row in rows
        ),
        "typical against raw: cannot tell",
    ]
