from dataclasses import replace

import numpy as np
import pytest

from pipeline.detect import TrainingError, TrainingRequest, train
from pipeline.detect.types import NoMonitor
from pipeline.detect.views import read_picture
from pipeline.detect.yolo.replay import replay_for, replayed_classes
from pipeline.detect.yolo.settings import YoloSettings
from pipeline.preprocess import RECIPES, RecipeError, Stages
from tests.support.spots import film_with_spots

FEW_SCENES = YoloSettings(steps=60)


class Log(NoMonitor):
    def __init__(self):
        self.lines = []

    def log(self, line):
        self.lines.append(line)


def request_for(folder, names, recipe="raw"):
    return TrainingRequest(names, [], [], [], "smoke", 0, folder, recipe=RECIPES[recipe])


def test_each_kind_goes_to_the_class_that_is_named_for_it():
    names = ["broken-arc", "Air-hole", "Crack", "white defect"]
    assert replayed_classes(names) == {
        "pore": 1,
        "longitudinal_crack": 2,
        "transverse_crack": 2,
        "tungsten": 3,
    }


def test_scenes_label_cracks_by_direction_and_say_nothing_of_other_classes(tmp_path):
    names = ["spatter", "longitudinal crack", "transverse crack"]
    replay = replay_for(request_for(tmp_path, names), FEW_SCENES, Log())
    labels = [label for scene in replay.scenes for label in scene.labels]
    assert replay.classes == [1, 2]
    assert {(kind, box.height > box.width) for box, kind in labels} == {(1, False), (2, True)}


def test_every_recipe_gets_the_same_scenes_and_another_seed_others(tmp_path):
    settings = YoloSettings(steps=20)
    raw, residual, other = (
        replay_for(request, settings, Log()).scenes
        for request in (
            request_for(tmp_path / "a", ["defect"]),
            request_for(tmp_path / "b", ["defect"], "residual"),
            replace(request_for(tmp_path / "c", ["defect"]), seed=1),
        )
    )
    labels = [[scene.labels for scene in own] for own in (raw, residual, other)]
    assert labels[0] == labels[1] != labels[2]
    plain, processed = (read_picture(own[0].picture) for own in (raw, residual))
    assert np.array_equal(plain[..., 0], processed[..., 0])
    assert not np.array_equal(plain[..., 1], processed[..., 1])


def test_with_no_fitting_class_there_are_no_scenes_and_the_log_says_why(tmp_path):
    log = Log()
    assert replay_for(request_for(tmp_path, ["기공"]), FEW_SCENES, log) is None
    assert "no class is named in English" in log.lines[0]
    assert replay_for(request_for(tmp_path, ["pore"]), YoloSettings(replay=0), log) is None


def test_a_recipe_that_fails_on_a_scene_says_how_to_do_without(tmp_path, monkeypatch):
    def fail(*_):
        raise RecipeError("The recipe 'raw' failed.")

    monkeypatch.setattr(Stages, "apply", fail)
    with pytest.raises(TrainingError, match=r"failed\. That was on a simulated scene\. Set"):
        replay_for(request_for(tmp_path, ["pore"]), FEW_SCENES, Log())


@pytest.mark.slow
def test_a_run_learns_from_scenes_and_records_it(tmp_path):
    films = [film_with_spots(tmp_path, seed) for seed in range(2)]
    request = request_for(tmp_path / "run", ["pore", "other"])
    request = replace(request, train=films[:1], predict=[films[1].picture], settings={"steps": 8})
    log = Log()
    result = train(request, log)
    assert result.settings["simulated_classes"] == ["pore"]
    assert "35% of the crops are simulated, for: pore." in log.lines
    without = train(replace(request, settings={"steps": 8, "replay": 0}), Log())
    assert without.settings["simulated_classes"] == []
    assert without.detections != result.detections
