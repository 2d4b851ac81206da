import sys

import pytest
from django.core.management import call_command

import pipeline.detect
from tests.support.films import yolo_dataset
from tests.support.site import import_files, run_jobs

MEMORISER = """
import json

from pipeline.boxes import Box, Detection
from pipeline.detect import Detector, Preset, Setting, TrainingResult, search_each


class Memoriser(Detector):
    name = "memoriser-of-boxes"
    title = "Memoriser"
    description = "Reports the first training film's labels on every film."
    settings = [Setting("score", "Score", "number", "What each box scores.", 0, 1)]
    presets = {"quick": Preset("The only one.", {"score": 0.75})}

    def train(self, request, monitor):
        weights, settings = request.work_dir / "weights.pt", self.settings_of(request)
        weights.write_text(json.dumps(request.train[0].labels))
        found = search_each(self.open_finder(weights, settings, monitor), request.predict, monitor)
        return TrainingResult(weights, settings, {}, 0.1, found)

    def open_finder(self, weights, settings, monitor):
        labels = json.loads(weights.read_text())
        return lambda *_: [Detection(Box(*box), kind, settings["score"]) for box, kind in labels]


DETECTOR = Memoriser()
"""


@pytest.fixture
def memoriser(tmp_path, monkeypatch):
    """As if its one module lay in pipeline/detect/memoriser/."""
    (tmp_path / "more" / "memoriser").mkdir(parents=True)
    (tmp_path / "more" / "memoriser" / "detector.py").write_text(MEMORISER)
    folders = [*pipeline.detect.__path__, str(tmp_path / "more")]
    monkeypatch.setattr(pipeline.detect, "__path__", folders)
    pipeline.detect.detectors.cache_clear()
    yield "memoriser-of-boxes"
    pipeline.detect.detectors.cache_clear()
    for name in [name for name in sys.modules if name.startswith("pipeline.detect.memoriser")]:
        del sys.modules[name]


def test_the_detectors_are_described(owner):
    yolo, classic = owner.get("/api/detectors").json()
    assert (yolo["name"], yolo["exports_onnx"], yolo["pages"]) == ("yolo", True, [])
    assert [page["path"] for page in classic["pages"]] == ["grid", "films"]
    tile = next(each for each in yolo["settings"] if each["key"] == "tile_px")
    assert (tile["type"], tile["minimum"], tile["maximum"]) == ("integer", 64, 2048)


def test_one_new_module_makes_a_detector_that_studies_can_use(owner, project, memoriser):
    assert memoriser in [each["name"] for each in owner.get("/api/detectors").json()]
    (preset,) = owner.get(f"/api/presets?detector={memoriser}").json()
    assert preset["settings"] == {"score": 0.75}
    import_files(project, yolo_dataset())
    order = {"detector": memoriser, "preset": "quick"}
    study = owner.post(f"/api/projects/{project.pk}/studies", order).json()
    run_jobs()

    (row,) = owner.get(f"/api/snapshots/{study['snapshot']}/leaderboard").json()["rows"]
    assert (row["detector"], row["recipe"]) == (memoriser, "raw")
    assert row["scores"]["train"]["map50"]["value"] > 0
    assert b"Memoriser detector" in owner.get(f"/api/studies/{study['id']}/report.html").getvalue()
    refusal = owner.get(f"/api/runs/{study['runs'][0]['id']}/onnx")
    assert "can't be downloaded as ONNX" in refusal.json()["detail"]
    call_command("makemigrations", "experiments", check=True, dry_run=True)


def test_an_unknown_detector_is_refused(owner, project):
    answer = owner.post(f"/api/projects/{project.pk}/studies", {"detector": "x", "preset": "demo"})
    assert answer.status_code == 400
    assert answer.json()["detail"] == "There is no detector 'x'. Choose from yolo, classic."
