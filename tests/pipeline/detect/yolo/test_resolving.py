import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from pipeline.detect import LocalFiles, detector_named
from pipeline.detect.yolo.networks import NETWORKS, network_named
from pipeline.errors import InputError

YOLO = detector_named("yolo")


@pytest.mark.parametrize("detector", [YOLO, detector_named("classic")])
def test_every_preset_passes_its_own_checks_unchanged(detector):
    for name, preset in detector.presets.items():
        assert detector.resolve(name, {}) == preset.settings
        as_text = {key: str(value) for key, value in preset.settings.items()}
        assert detector.resolve(name, as_text) == preset.settings


@pytest.mark.parametrize(
    ("preset", "given", "follows"),
    [
        ("quick", {"network": "yolo11n"}, {"network": "yolo11n.yaml", "start_from": "random"}),
        ("quick", {"steps": "5"}, {"steps": 5, "epochs": 5}),
        ("quick", {"steps": "1e4"}, {"steps": 10_000}),
        ("quick", {"mirror": "off"}, {"mirror": False, "flips": 1}),
        ("thorough", {"start_from": "starter"}, {"start_from": "starter", "network": "weld-small"}),
    ],
)
def test_what_follows_from_a_setting_is_filled_in(preset, given, follows):
    settings = YOLO.resolve(preset, given)
    assert settings == YOLO.presets[preset].settings | follows


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"lr": 0.1}, "no setting 'lr'. Choose from network, start_from, steps"),
        ({"network_yaml": "x"}, "no setting 'network_yaml'"),
        ({"steps": 0}, "steps must be a whole number from 1 to 1,000,000, not 0."),
        ({"steps": 2.5}, "a whole number"),
        ({"steps": True}, "a whole number"),
        ({"steps": 10**400}, "a whole number"),
        ({"steps": None}, "a whole number"),
        ({"learning_rate": "nan"}, "learning_rate must be a number from 0.000001 to 0.1"),
        ({"turns": "maybe"}, "true or false"),
        ({"network": ["yolo11n"]}, "a short line of text"),
        ({"batch": 1}, "from 2 to 512"),
        ({"batch": 7}, "batch must be even"),
        ({"batch": 64, "tile_px": 2048}, "batch can be 16 at most"),
        ({"tile_px": 100}, "a multiple of 16, from 32. Try 96."),
        ({"network": "yolov8n", "tile_px": 144}, "a multiple of 32"),
        ({"network": "yolov8n-p6", "tile_px": 64}, "from 128. Try 128."),
        ({"steps": 5, "epochs": 6}, "5 steps can't fill 6 epochs"),
        ({"mirror": False, "flips": 2}, "flips must be 1"),
        ({"network": "yolo11n-seg.yaml"}, "is for segmentation"),
        ({"network": "yolov8n-pose"}, "is for poses"),
        ({"network": "yolo11n-cls.yaml"}, "is for classification"),
        ({"network": "rtdetr-l.yaml"}, "is an RT-DETR"),
        ({"network": "yolo11n.pt"}, "weldweb model add"),
        ({"network": "yolov11n.yaml"}, "Try yolo11n.yaml"),
        ({"network": "nets/mine.yaml"}, "only to `weldweb compare`"),
        ({"network": "yolov8n", "start_from": "starter"}, "starter is a weld-small network"),
        ({"start_from": "other"}, "no weights of 'other'"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        YOLO.resolve("quick", given)


def test_a_file_is_read_only_where_paths_are_allowed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text("#" * 70_000)
    with pytest.raises(InputError, match="There is no network"):
        YOLO.resolve("quick", {"network": "mine.yaml"})
    Path("wide.yaml").write_text("nc: 1", encoding="utf-16")
    refusals = {"mine.yaml": "over 64 KiB", "./gone.yaml": "No such", "wide.yaml": "not UTF-8"}
    for name, message in refusals.items():
        with pytest.raises(InputError, match=message):
            YOLO.resolve("quick", {"network": name}, LocalFiles(may_read_paths=True))


def test_every_yaml_that_ultralytics_ships_is_offered_or_refused_for_its_kind():
    shipped = list(Path(find_spec("ultralytics").origin).parent.glob("cfg/models/*/*.yaml"))
    offered = {*NETWORKS, *(re.sub(r"(\d)[nsmlx]", r"\1", name) for name in NETWORKS)}
    assert len(shipped) > 50
    for path in shipped:
        is_detector = re.search(r", (v10)?Detect, ", path.read_text()) is not None
        assert (path.name in offered) == is_detector, path.name
        if not is_detector:
            with pytest.raises(InputError, match="Choose a YOLO detection network"):
                network_named(path.name)


def test_the_estimate_follows_the_settings():
    def seconds(preset="quick", **given):
        return YOLO.estimate_seconds(YOLO.resolve(preset, given))

    assert (seconds("demo"), seconds()) == pytest.approx((90, 320), rel=0.1)
    assert seconds(steps=4000) == pytest.approx(2 * seconds(), rel=0.1)
    assert seconds(tile_px=256) > seconds(batch=32) > seconds() > seconds(batch=8)
    assert seconds(network="yolov8s") > seconds(network="yolov8n") > seconds()
