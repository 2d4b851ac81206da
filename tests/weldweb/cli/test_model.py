import json
import os
import shlex
import subprocess

import pytest

from pipeline.detect import Model
from pipeline.detect.yolo.presets import STARTER_WEIGHTS
from pipeline.errors import InputError
from pipeline.pictures import encode_png
from tests.support.documents import code_in
from tests.support.films import write_files
from tests.support.installation import Installation
from tests.support.library import add_variant, give_starter_weights, spots_dataset
from tests.support.site import import_files, run_jobs
from tests.support.ultralytics_exports import spot_finder, spot_finder_weights, spot_picture
from weldweb.audit.models import Event
from weldweb.cli import model as command
from weldweb.experiments.detection import as_onnx
from weldweb.experiments.models import Run
from weldweb.experiments.studies import start_study
from weldweb.experiments.weights import open_weights
from weldweb.library.catalogue import find_model
from weldweb.library.files import local_weights, open_model


@pytest.mark.slow
def test_the_documented_commands_add_score_and_use_a_model(tmp_path):
    installation = Installation(tmp_path / "home")
    films = write_files(tmp_path / "films", spots_dataset())
    installation.run("import", films, "--project", "Hull 7", "--polarity", "film")
    new_film = encode_png(spot_picture([(100, 60)]))
    write_files(tmp_path, {"best.onnx": spot_finder(), "new-films/a.png": new_film})
    (script,) = code_in("extending.md", "Your own model", "sh")
    prelude = f'set -e\nweldweb() {{ {shlex.join(installation.command())} "$@"; }}\n'
    environment = installation.environment | {"PATH": os.defpath}
    done = subprocess.run(
        ["sh", "-c", prelude + script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Scored dark spot as black defect; light spot as white defect." in done.stdout
    assert "its scores flatter it" in done.stderr
    best = json.loads((tmp_path / "found.json").read_text())[0]
    assert (best["category"], best["bbox"]) == ("dark spot", pytest.approx([92, 52, 16, 16]))

    again = installation.run("model", "score", "SPOTS", "--project", "Hull 7", "--json")
    scored = json.loads(again.stdout)
    assert (scored["study"], scored["pictures_known"], scored["test"]["map50"]) == (1, False, 1)


@pytest.mark.slow
def test_pickled_weights_come_in_by_command_and_are_kept_for_training(home, tmp_path, capsys):
    (tmp_path / "best.pt").write_bytes(spot_finder_weights())
    stated = command.Stated(command.stated_recipe("typical", None), scale=0.5)
    command.add(tmp_path / "best.pt", "spots", stated, True)
    added = json.loads(capsys.readouterr().out)
    assert (added["recipe"]["method"], added["scale"], added["has_weights"]) == (
        "typical",
        0.5,
        True,
    )
    with local_weights(find_model("spots")) as weights:
        assert weights.read_bytes() == spot_finder_weights()
    assert Event.objects.get().subject == "model spots"


def test_models_are_listed_and_removed(home, capsys):
    add_variant("Mine")
    command.list_(False)
    _, mine, starter = (line.split() for line in capsys.readouterr().out.splitlines())
    assert (mine[:2], starter[:2]) == (["Mine", "file"], ["starter", "starter"])
    assert "unknown" in mine
    command.remove("mine")
    assert Event.objects.get().action == "Removed a model"
    for name, reason in {"mine": "no model called", "starter": "can't be removed"}.items():
        with pytest.raises(InputError, match=reason):
            command.remove(name)


@pytest.mark.parametrize(
    ("pair", "reason"),
    [("crack", "FROM=TO"), ("cat=black defect", "model's classes"), ("*=grey", "no class 'grey'")],
)
def test_a_wrong_mapping_is_refused_before_anything_is_stored(project, pair, reason):
    import_files(project, spots_dataset())
    with pytest.raises(InputError, match=reason):
        command.score("starter", project.name, None, [pair], False)
    assert not project.snapshots.exists()


def test_the_weights_of_a_run_here_bring_its_recipe_and_pictures(project, tmp_path, capsys):
    import_files(project, spots_dataset())
    study = start_study(project, recipes=["typical"])
    give_starter_weights(study.runs.get(), tmp_path)
    command.add(tmp_path / "weights.pt", "mine", command.Stated(), True)
    added = json.loads(capsys.readouterr().out)
    assert (added["recipe"]["method"], added["source"], added["trained_on"]) == (
        "typical",
        "run",
        1,
    )
    # As a mere file it would forget those pictures, and could be scored on them.
    with pytest.raises(InputError, match="shared already"):
        command.add(tmp_path / "weights.pt", "again", command.Stated(), True)
    with pytest.raises(InputError, match="carries its own"):
        command.add(tmp_path / "weights.pt", "larger", command.Stated(scale=2), True)


@pytest.mark.slow
def test_the_weights_of_a_run_from_elsewhere_search_as_the_run_does(project, tmp_path):
    import_files(project, spots_dataset())
    project.films.update(mm_per_px=0.1)
    run = start_study(project, preset="smoke", recipes=["typical"], bead_crop=True).runs.get()
    run_jobs()
    run.refresh_from_db()
    with open_weights(run) as stream:
        (tmp_path / "weights.pt").write_bytes(stream.read())
    own = Model(as_onnx(run, None))
    Run.objects.update(weights_sha256="as in another installation")

    command.add(tmp_path / "weights.pt", "theirs", command.Stated(), True)
    added = find_model("theirs")
    assert (added.recipe["method"], added.bead_crop) == ("typical", True)
    assert (added.mm_per_px, added.pictures_known) == ([0.1, 0.1], False)
    assert open_model(added).record == own.record


@pytest.mark.slow
def test_weights_that_do_not_say_how_they_saw_films_need_to_be_told(home):
    typical = command.stated_recipe("typical", None)
    with pytest.raises(InputError, match="Give --recipe and --scale"):
        command.add(STARTER_WEIGHTS, "old", command.Stated(typical), True)
    command.add(STARTER_WEIGHTS, "old", command.Stated(typical, scale=0.5), True)
    assert find_model("old").scale == 0.5
