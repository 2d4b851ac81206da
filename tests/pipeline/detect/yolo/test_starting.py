"""Training a user's own yaml, and going on from weights."""

from dataclasses import replace

import pytest

from pipeline.boxes import Label
from pipeline.detect import LocalFiles, TrainingRequest, detector_named, train
from pipeline.detect.types import NoMonitor
from pipeline.errors import InputError
from pipeline.metrics import score
from tests.support.spots import TINY_YAML, film_with_spots
from tests.support.ultralytics_exports import made

pytestmark = pytest.mark.slow


class Log(NoMonitor):
    def __init__(self):
        self.lines = []
        self.log = self.lines.append


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    return [film_with_spots(tmp_path_factory.mktemp("films"), seed) for seed in range(3)]


def request_for(films, names, folder, **more):
    return TrainingRequest(names, films[:2], [], [films[2].picture], "smoke", 0, folder, **more)


def test_classes_carry_over_by_name_in_any_order(films, tmp_path):
    first = train(request_for(films, ["dark", "bright"], tmp_path / "first"), NoMonitor())
    moved = [
        replace(film, labels=tuple(Label(box, 2 - kind) for box, kind in film.labels))
        for film in films
    ]
    names, log = ["new", "Bright", "dark"], Log()
    barely = {"steps": 1, "learning_rate": 1e-6, "batch": 16}
    request = request_for(moved, names, tmp_path, settings=barely, start_weights=first.weights)
    second = train(request, log)
    assert "Classes that carry over by name: Bright, dark." in log.lines
    assert (second.settings["model"], second.settings["window_px"]) == ("weld-small", 1024)
    assert score(names, [(moved[2].labels, second.detections[0])]).map50 > 0.5


def test_an_end_to_end_checkpoint_that_ultralytics_saved_is_trained_further(films, tmp_path):
    theirs = tmp_path / "best.pt"
    theirs.write_bytes(made([{"yaml": "yolo26n.yaml", "export": {}}])[0]["weights"])
    request = request_for(films, "ab", tmp_path, settings={"steps": 4}, start_weights=theirs)
    result = train(request, log := Log())
    assert (result.settings["model"], result.settings["strides"]) == ("yolo26n.yaml", (8, 16, 32))
    assert result.settings["start"] == "the model best.pt"
    assert "Classes that carry over by name: none." in log.lines


def test_a_yaml_of_ones_own_is_trained(films, tmp_path):
    path = tmp_path / "Jo's net.yaml"
    path.write_text(TINY_YAML, encoding="utf-8-sig", newline="\r\n")
    settings = {"network": str(path), "steps": 4, "tile_px": 72}
    result = train(request_for(films, "ab", tmp_path, settings=settings), NoMonitor())
    assert (result.settings["model"], result.settings["strides"]) == ("./Jo's net.yaml", (4, 8))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TINY_YAML.replace("Detect, [nc]", "Segment, [nc, 32, 256]"), "It ends in Segment"),
        (TINY_YAML.replace("Conv", "Convv"), "Ultralytics says: KeyError: 'Convv'"),
        ("names: [pore]\ntrain: images", "It has no backbone and head"),
    ],
    ids=["segmentation", "misspelt", "dataset"],
)
def test_a_yaml_that_is_no_detector_is_refused_before_training(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    given, files = {"network": str(tmp_path / "mine.yaml")}, LocalFiles(may_read_paths=True)
    with pytest.raises(InputError, match=f"mine.yaml can't be trained. {message}"):
        detector_named("yolo").resolve("smoke", given, files)
